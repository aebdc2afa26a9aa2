" :MieGraph

function! mie#graph#Open(symbol, modifiers, wants_dot) abort
  let lines = s:Draw(a:symbol, a:wants_dot ? 'dot' : 'outline')
  if empty(lines)
    return
  endif
  let [source, cursor] = [{'window': win_getid(), 'buffer': bufnr(), 'tick': b:changedtick}, line('.')]
  execute a:modifiers 'new'
  setlocal buftype=nofile bufhidden=wipe nobuflisted noswapfile nomodeline
  call setline(1, lines)
  if a:wants_dot
    setlocal filetype=dot
    return
  endif
  let b:mie_source = source
  setlocal filetype=mieoutline nomodifiable nowrap nonumber norelativenumber cursorline
  nnoremap <buffer> <silent> <CR> :<C-U>call <SID>Jump()<CR>
  nnoremap <buffer> <silent> <nowait> q :<C-U>close<CR>
  call s:ShowLine(cursor)
endfunction

function! s:Draw(symbol, format) abort
  if !executable('mie-lsp')
    call mie#message#Error(['mie-lsp is not on PATH; see :help mie-install'])
    return []
  endif
  let command = 'mie-lsp graph - --format ' . a:format
  if !empty(a:symbol)
    " With `=`, a name that starts with a dash is not taken for an option.
    let command .= ' ' . shellescape('--symbol=' . substitute(a:symbol, '^@', '', ''))
  endif
  let [_, lines, errors] = mie#cli#Run(command)
  if empty(lines)
    call mie#message#Error(empty(errors) ? ['mie-lsp found nothing to draw'] : errors)
  endif
  return lines
endfunction

" Goes to the entry that starts last at or before this line of the text. Entries follow the flow,
" so their lines are in no order.
function! s:ShowLine(line) abort
  let starts = map(getline(1, '$'), {_, text -> str2nr(text) <= a:line ? str2nr(text) : 0})
  call cursor(index(starts, max(starts)) + 1, 1)
  normal! zz
endfunction

" Goes to the target under the cursor, as in `^exit:12`, or else to the line's own block.
function! s:Jump() abort
  let target = matchstr(expand('<cWORD>'), '^\^\S\+:\zs\d\+\ze,\=$')
  let line = str2nr(empty(target) ? getline('.') : target)
  let source = b:mie_source
  if !bufloaded(source.buffer) || getbufvar(source.buffer, 'changedtick') != source.tick
    return mie#message#Error(['The text has changed since this outline; run :MieGraph again'])
  endif
  let windows = win_findbuf(source.buffer)
  if empty(windows)
    execute 'sbuffer' source.buffer
  else
    call win_gotoid(index(windows, source.window) >= 0 ? source.window : windows[0])
  endif
  execute 'normal!' line . 'G^zv'
endfunction
