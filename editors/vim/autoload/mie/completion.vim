" An 'omnifunc' for Vim with no LSP plugin.

let s:cpo = &cpoptions
set cpoptions&vim

" Vim takes the word out of the line before its second call, so the first one asks the server.
function! mie#completion#Omni(findstart, base) abort
  if !a:findstart
    return s:matches
  endif
  try
    let found = mie#server#AskAtCursor('textDocument/completion')
  catch /^mie: /
    call mie#message#Error([v:exception])
    return -3
  endtry
  if empty(found) || empty(found.items)
    return -3
  endif
  let start = min(map(copy(found.items), 'v:val.textEdit.range.start.character'))
  let s:matches = map(found.items, {_, item -> s:Match(item, start)})
  return start
endfunction

function! s:Match(item, start) abort
  let kept = strpart(getline('.'), a:start, a:item.textEdit.range.start.character - a:start)
  return {'word': kept . a:item.textEdit.newText, 'abbr': a:item.label, 'menu': get(a:item, 'detail', '')}
endfunction

let &cpoptions = s:cpo
unlet s:cpo
