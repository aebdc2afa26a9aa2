" :MieReferences, :MieSources and :MieUses, which fill the quickfix list.

let s:cpo = &cpoptions
set cpoptions&vim

" A tree grows level by level, until it has this many entries.
let s:most_entries = 200

function! mie#references#List() abort
  try
    let params = extend(s:Cursor(), {'context': {'includeDeclaration': v:true}})
    let found = mie#server#Request('textDocument/references', params)
  catch /^mie: /
    return mie#message#Error([v:exception])
  endtry
  if empty(found)
    return mie#message#Error(['mie: put the cursor on a register, a block or a symbol'])
  endif
  let files = {}
  let entries = map(found, {_, location -> s:Entry(location.uri, location.range)})
  for entry in entries
    if !has_key(files, entry.bufnr)
      let files[entry.bufnr] = mie#quickfix#Lines(entry.bufnr)
    endif
    let entry.text = trim(get(files[entry.bufnr], entry.lnum - 1, ''))
  endfor
  call s:Show({'title': 'References to ' . expand('<cword>'), 'items': entries})
endfunction

" The call hierarchy of a register or a function. The direction is 'incoming' or 'outgoing'.
function! mie#references#Tree(direction) abort
  try
    let items = mie#server#Request('textDocument/prepareCallHierarchy', s:Cursor())
    if empty(items)
      throw 'mie: put the cursor on a register or a function'
    endif
    let root = {'item': items[0], 'children': [], 'note': ''}
    call s:Grow(root, a:direction)
  catch /^mie: /
    return mie#message#Error([v:exception])
  endtry
  let what = {'items': s:Entries(root, 0)}
  let what.title = (a:direction ==# 'incoming' ? 'Sources of ' : 'Uses of ') . root.item.name
  if exists('+quickfixtextfunc')
    let what.quickfixtextfunc = function('s:Aligned')
  endif
  call s:Show(what)
endfunction

" As Vim's own keys do, take the next name on the line if the cursor is on none.
function! s:Cursor() abort
  let column = searchpos('\k', 'cn', line('.'))[1]
  return {'position': {'line': line('.') - 1, 'character': (column ? column : col('.')) - 1}}
endfunction

" Each item is expanded once, where it is nearest to the root, so a loop ends.
function! s:Grow(root, direction) abort
  let [nodes, expanded, index] = [[a:root], {}, 0]
  while index < len(nodes)
    let [node, index] = [nodes[index], index + 1]
    let key = string([node.item.uri, node.item.selectionRange.start])
    if has_key(expanded, key)
      let node.note = empty(expanded[key].children) ? '' : '  (expanded elsewhere)'
    elseif len(nodes) >= s:most_entries
      let node.note = '  (not expanded)'
    else
      let expanded[key] = node
      let calls = mie#server#Request('callHierarchy/' . a:direction . 'Calls', {'item': node.item})
      for each in empty(calls) ? [] : calls
        let item = each[a:direction ==# 'incoming' ? 'from' : 'to']
        call add(node.children, {'item': item, 'children': [], 'note': ''})
      endfor
      call extend(nodes, node.children)
    endif
  endwhile
endfunction

function! s:Entries(node, depth) abort
  let item = a:node.item
  let entries = [s:Entry(item.uri, item.selectionRange)]
  " The line of a result or of an op says it all, but a parameter's may list several.
  let name = stridx(item.detail, item.name . ' ') == 0 ? '' : item.name . '  '
  let text = empty(a:node.note) ? name . item.detail : item.name . a:node.note
  let entries[0].text = repeat('. ', a:depth) . text
  for child in a:node.children
    call extend(entries, s:Entries(child, a:depth + 1))
  endfor
  return entries
endfunction

function! s:Entry(uri, range) abort
  let path = mie#server#Path(a:uri)
  let buffer = empty(path) ? bufnr('') : bufadd(path)
  return {'bufnr': buffer, 'lnum': a:range.start.line + 1, 'col': a:range.start.character + 1}
endfunction

" The usual `file|line col n|` varies in width, which would hide the indentation.
function! s:Aligned(info) abort
  let entries = getqflist({'id': a:info.id, 'items': 1}).items
  return map(entries[a:info.start_idx - 1 : a:info.end_idx - 1],
        \ {_, entry -> printf('|%6d| %s', entry.lnum, entry.text)})
endfunction

function! s:Show(what) abort
  call setqflist([], ' ', a:what)
  botright copen
  setlocal nowrap
endfunction

let &cpoptions = s:cpo
unlet s:cpo
