" :MieDiff, :MieNextDump and :MiePreviousDump

let s:cpo = &cpoptions
set cpoptions&vim

" With no file: the changes at the cursor in a log, and those since the last write in any other text.
function! mie#changes#Diff(file) abort
  call s:Guarded(function('s:Diff', [a:file]))
endfunction

" Those of the function or the dump on a line. A code lens runs this.
function! mie#changes#ShowAt(lnum) abort
  call s:Guarded({-> s:Show(mie#server#Request('mie/changes', {'line': a:lnum - 1}))})
endfunction

function! mie#changes#Jump(direction, count) abort
  call s:Guarded(function('s:Jump', [a:direction, a:count]))
endfunction

function! s:Diff(file) abort
  if empty(a:file)
    try
      return s:Show(mie#server#Request('mie/changes', {'line': line('.') - 1}))
    " Only the server knows a project's own banners.
    catch /^mie: this is no pass log/
      if empty(bufname(''))
        throw 'mie: this text has not been saved yet'
      endif
    endtry
  endif
  let path = fnamemodify(empty(a:file) ? bufname('') : a:file, ':p')
  call s:Show(mie#server#Request('mie/compare', {'file': {'uri': mie#server#FileUri(path)}}))
endfunction

function! s:Jump(direction, count) abort
  let row = line('.') - 1
  for _ in range(a:count)
    let answer = mie#server#Request('mie/changedDump', {'line': row, 'direction': a:direction})
    if get(answer, 'line', v:null) is v:null
      break
    endif
    let row = answer.line
  endfor
  if row != line('.') - 1
    execute 'normal!' (row + 1) . 'G^zvzz'
  endif
  call mie#message#Tell(answer.message)
endfunction

function! s:Show(answer) abort
  if empty(get(a:answer, 'before'))
    return mie#message#Tell(a:answer.summary)
  endif
  let origin = mie#panes#Origin()
  tabnew
  call mie#panes#Show(a:answer, origin)
  call mie#message#Tell(a:answer.summary . (empty(b:mie_rows) ? '; ' : '; Enter goes to the log, ') . 'q closes')
endfunction

function! s:Guarded(Action) abort
  try
    call a:Action()
  catch /^mie: /
    call mie#message#Error([v:exception[5:]])
  endtry
endfunction

let &cpoptions = s:cpo
unlet s:cpo
