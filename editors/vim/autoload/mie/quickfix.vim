" `mie-lsp check` counts columns in characters, and 'errorformat' knows only bytes and screen cells.

function! mie#quickfix#ConvertColumns(is_location_list) abort
  let what = {'title': 1, 'items': 1}
  let list = a:is_location_list ? getloclist(0, what) : getqflist(what)
  if get(list, 'title', '') !~# '^:\=mie-lsp check '
    return
  endif

  let lines = {}
  for item in list.items
    if item.valid && item.bufnr > 0 && item.col > 1
      if !has_key(lines, item.bufnr)
        let lines[item.bufnr] = mie#quickfix#Lines(item.bufnr)
      endif
      let offset = byteidxcomp(get(lines[item.bufnr], item.lnum - 1, ''), item.col - 1)
      let item.col = offset < 0 ? item.col : offset + 1
    endif
  endfor

  if a:is_location_list
    call setloclist(0, [], 'r', list)
  else
    call setqflist([], 'r', list)
  endif
endfunction

function! mie#quickfix#Lines(buffer) abort
  if bufloaded(a:buffer)
    return getbufline(a:buffer, 1, '$')
  endif
  return filereadable(bufname(a:buffer)) ? readfile(bufname(a:buffer)) : []
endfunction
