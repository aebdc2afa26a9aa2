" The windows of a tab page of changes, and the way from them back to the log.

let s:cpo = &cpoptions
set cpoptions&vim

" The current buffer as it is now. The lines in an answer hold for no other text.
function! mie#panes#Origin() abort
  return {'window': win_getid(), 'buffer': bufnr(''), 'tick': b:changedtick}
endfunction

" Puts both versions in the current window, which is empty, and in a new one beside it.
function! mie#panes#Show(changes, origin) abort
  call s:Fill(a:changes.before, a:origin)
  rightbelow vnew
  call s:Fill(a:changes.after, a:origin)
  execute 'normal!' (a:changes.focus + 1) . 'G^'
endfunction

function! mie#panes#MakeScratch(title, lines, origin) abort
  setlocal buftype=nofile bufhidden=wipe nobuflisted noswapfile nomodeline
  call setline(1, a:lines)
  setlocal nomodifiable
  let &l:statusline = substitute(a:title, '%', '%%', 'g')
  let b:mie_origin = a:origin
  execute 'nnoremap <buffer> <silent> <nowait> q :<C-U>tabclose <Bar> call win_gotoid(' . a:origin.window . ')<CR>'
endfunction

" From one of these windows. `row` counts from 0. It gives whether the cursor is there now.
function! mie#panes#GoToLog(row) abort
  let origin = b:mie_origin
  if !bufloaded(origin.buffer) || getbufvar(origin.buffer, 'changedtick') != origin.tick
    call mie#message#Error(['the log has changed since; run the command on it again'])
    return 0
  endif
  let windows = win_findbuf(origin.buffer)
  if empty(windows)
    execute 'tab sbuffer' origin.buffer
  else
    call win_gotoid(index(windows, origin.window) < 0 ? windows[0] : origin.window)
  endif
  execute 'normal!' (a:row + 1) . 'G^zvzz'
  return 1
endfunction

function! s:Fill(pane, origin) abort
  call mie#panes#MakeScratch(a:pane.title, split(a:pane.text, "\n", 1)[: -2], a:origin)
  " As a file type it would be checked, and a part of a dump lacks its callees.
  setlocal syntax=mie
  let b:mie_rows = a:pane.lines
  if !empty(a:pane.lines)
    nnoremap <buffer> <silent> <CR> :<C-U>call <SID>GoToOp()<CR>
  endif
  diffthis
endfunction

" A blank line between two symbols goes with the one above.
function! s:GoToOp() abort
  let rows = filter(b:mie_rows[: line('.') - 1], 'v:val isnot v:null')
  if !empty(rows)
    call mie#panes#GoToLog(rows[-1])
  endif
endfunction

let &cpoptions = s:cpo
unlet s:cpo
