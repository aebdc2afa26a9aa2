" :MieTest

let s:cpo = &cpoptions
set cpoptions&vim

let s:title = 'lit'

" Of a file or a folder, or else the current file.
function! mie#test#Run(path) abort
  try
    call s:Run(fnamemodify(empty(a:path) ? bufname('') : a:path, ':p'))
  catch /^mie: /
    redraw
    call mie#message#Error([v:exception[5:]])
  endtry
endfunction

function! s:Run(path) abort
  if &modified || empty(bufname(''))
    if empty(bufname('')) || !(&autowrite || &autowriteall)
      throw 'mie: lit reads the file, so :write it first'
    endif
    silent update
  endif
  let tests = mie#server#Request('mie/findTests', {'file': {'uri': mie#server#FileUri(a:path)}})
  if empty(tests)
    throw 'mie: found no test; one has a RUN: line, and a lit.cfg beside or above it'
  endif
  let [items, counts] = [[], {'passed': 0, 'failed': 0, 'skipped': 0}]
  for index in range(len(tests))
    redraw
    echo printf('lit: running %d of %d', index + 1, len(tests))
    let result = mie#server#Request('mie/runTest', {'file': {'uri': tests[index].uri}})
    let counts[result.status] += 1
    for failure in result.failures
      let items += s:Items(mie#server#Path(tests[index].uri), failure)
    endfor
  endfor
  " It replaces the list of an earlier run, and leaves any other alone.
  let is_ours = getqflist({'title': 1}).title ==# s:title
  if is_ours || !empty(items)
    call setqflist([], is_ours ? 'r' : ' ', {'title': s:title, 'items': items})
  endif
  if !empty(items)
    silent cfirst
  endif
  let said = map(filter(['failed', 'passed', 'skipped'], 'counts[v:val]'), 'counts[v:val] . " " . v:val')
  redraw
  " A message that is wider than the window would wait for a key.
  echomsg strcharpart('lit: ' . join(said, ', ') . (empty(items) ? '' : '; ' . items[0].text), 0, v:echospace)
endfunction

" The lines that quote the output have no place, so :cnext passes over them.
function! s:Items(file, failure) abort
  let [first; rest] = split(a:failure.message, "\n", 1)
  let item = {'filename': a:file, 'lnum': a:failure.line + 1, 'type': 'E', 'text': first}
  return [item] + map(rest, {_, text -> {'text': text}})
endfunction

let &cpoptions = s:cpo
unlet s:cpo
