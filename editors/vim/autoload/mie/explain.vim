" :MieExplain, which `K` runs.

function! mie#explain#Show(argument) abort
  " `K` escapes the name as it would a file's.
  let name = empty(a:argument) ? expand('<cword>') : substitute(a:argument, '\\\(.\)', '\1', 'g')
  try
    let lines = name ==# expand('<cword>') && mie#server#IsSupported() ? s:Hover() : []
    call s:Preview(empty(lines) ? s:Explain(name) : lines)
  catch /^mie: /
    call mie#message#Error([v:exception])
  endtry
endfunction

function! s:Hover() abort
  let view = winsaveview()
  try
    call search('\k', 'c', line('.'))
    let hover = mie#server#AskAtCursor('textDocument/hover')
  finally
    call winrestview(view)
  endtry
  return empty(hover) ? [] : split(hover.contents.value, "\n")
endfunction

" For a name that needs no place, such as the diagnostic code in an `; expect:` mark.
function! s:Explain(name) abort
  if !executable('mie-lsp')
    throw 'mie: mie-lsp is not on PATH; see :help mie-install'
  endif
  silent let lines = systemlist('mie-lsp explain -- ' . shellescape(a:name))
  if v:shell_error
    throw 'mie: ' . substitute(get(lines, -1, 'mie-lsp failed'), '^mie-lsp: ', '', '')
  endif
  return lines
endfunction

function! s:Preview(lines) abort
  let window = win_getid()
  pclose
  execute 'silent keepalt' min([len(a:lines), &lines / 2]) 'new'
  setlocal previewwindow buftype=nofile bufhidden=wipe nobuflisted noswapfile nomodeline
  setlocal wrap linebreak nofoldenable winfixheight
  call setline(1, a:lines)
  setlocal nomodifiable
  call win_gotoid(window)
endfunction
