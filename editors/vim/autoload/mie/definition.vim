" A 'tagfunc', so that CTRL-] and the other tag keys go to the definition of the name at the cursor.

function! mie#definition#Tags(name, flags, info) abort
  " `:tag NAME` and completion have no place to ask about, and are left to tags files.
  if a:flags !~# 'c' || a:flags =~# 'i'
    return v:null
  endif
  let view = winsaveview()
  try
    " As Vim does, take the next name on the line if the cursor is on none.
    call search('\k', 'c', line('.'))
    let found = mie#server#AskAtCursor('textDocument/definition')
  catch /^mie: /
    call mie#message#Error([v:exception])
    return v:null
  finally
    call winrestview(view)
  endtry
  if empty(found)
    return v:null
  endif
  return map(type(found) == v:t_list ? found : [found], {_, location -> s:Tag(a:name, location)})
endfunction

" CTRL-] for a buffer with no name, such as a dump that was piped in, which no tag can lead to.
function! mie#definition#Jump() abort
  let name = expand('<cword>')
  let tags = mie#definition#Tags(name, 'c', {})
  if empty(tags)
    call mie#message#Error(['mie: found no definition of ' . name])
  elseif !empty(tags[0].filename)
    execute "normal! \<C-]>"
  else
    call settagstack(0, {'items': [{'tagname': name, 'from': [bufnr('')] + getpos('.')[1:]}]}, 't')
    call search(tags[0].cmd[1:-2], 'cws')
    normal! zv
  endif
endfunction

function! s:Tag(name, location) abort
  let start = a:location.range.start
  let place = printf('/\%%%dl\%%%dc/', start.line + 1, start.character + 1)
  return {'name': a:name, 'filename': mie#server#Path(a:location.uri), 'cmd': place}
endfunction
