" Text objects. A kind is 'function', 'block' or 'op'.
" A selection is [first line, last line] for whole lines, and else has their two columns as well.

" The keys that select an object. With none, they cancel a pending operator.
function! mie#object#Keys(kind, is_inner) abort
  if empty(s:Find(a:kind, a:is_inner))
    return mode(1) =~# '^no' ? "\<Esc>" : "\<Cmd>\<CR>"
  endif
  return printf("\<Cmd>call mie#object#Select('%s', %d)\<CR>", a:kind, a:is_inner)
endfunction

function! mie#object#Select(kind, is_inner) abort
  let selection = s:Find(a:kind, a:is_inner)
  if empty(selection)
    return
  endif
  if mode(1) !~# '^no'
    execute "normal! \<Esc>"
  endif
  call cursor(selection[0], get(selection, 2, 1))
  execute 'normal!' len(selection) == 2 ? 'V' : 'v'
  call cursor(selection[1], get(selection, 3, 1) + (&selection ==# 'exclusive'))
endfunction

" A count goes outwards, and so does an object that is asked for again in Visual mode.
function! s:Find(kind, is_inner) abort
  let view = winsaveview()
  let [top, bottom] = sort([line('v'), line('.')], 'n')
  let is_extending = mode() ==# 'V' || top < bottom
  let [lnum, inner_opener, remaining, found] = [top, 0, v:count1, []]
  while lnum && remaining
    let whole = s:Around(a:kind, lnum)
    if !empty(whole)
      let found = s:Selection(a:kind, a:is_inner, whole, inner_opener ? inner_opener : lnum)
      let remaining -= !is_extending || !empty(found) && (found[0] < top || found[1] > bottom)
    endif
    if remaining
      let first = mie#structure#FirstLine(lnum)
      let lnum = first ? mie#structure#Opener(first) : 0
      let inner_opener = lnum
    endif
  endwhile
  call winrestview(view)
  return remaining ? [] : found
endfunction

function! s:Around(kind, lnum) abort
  if a:kind ==# 'block'
    return mie#structure#Block(a:lnum)
  elseif a:kind ==# 'function' && !mie#structure#IsFunction(mie#structure#FirstLine(a:lnum))
    return []
  endif
  return mie#structure#Op(a:lnum)
endfunction

function! s:Selection(kind, is_inner, whole, lnum) abort
  let [first, last] = a:whole
  if a:kind ==# 'function' && a:is_inner
    return s:Body(a:lnum, last)
  elseif a:kind ==# 'block'
    return a:is_inner && mie#structure#IsLabel(first) ? s:AfterLabel(first, last) : a:whole
  elseif a:is_inner
    return s:Characters(first, last, g:mie#pattern#before_op . g:mie#pattern#results)
  endif
  return mie#structure#IsLabel(first) ? s:Characters(first, last, g:mie#pattern#before_op) : a:whole
endfunction

" The inside of the first region that opens on or after a line, or else of the one that it closes.
function! s:Body(lnum, last) abort
  let opener = a:lnum
  while opener < a:last && getline(opener) !~# g:mie#pattern#opens_region
    let opener += 1
  endwhile
  if opener == a:last
    let opener = getline(a:lnum) =~# g:mie#pattern#closes_region ? mie#structure#Opener(a:lnum) : 0
  endif
  let closer = opener ? mie#structure#Closer(opener) : 0
  return closer > opener + 1 ? [opener + 1, closer - 1] : []
endfunction

function! s:AfterLabel(first, last) abort
  if !empty(mie#structure#Op(a:first))
    return s:Characters(a:first, a:last, g:mie#pattern#before_op)
  endif
  return a:first < a:last ? [a:first + 1, a:last] : []
endfunction

" From the end of `skipped` on the first line to the end of the code on the last.
function! s:Characters(first, last, skipped) abort
  let code = substitute(matchstr(getline(a:last), g:mie#pattern#code), '\s\+$', '', '')
  return [a:first, a:last, matchend(getline(a:first), a:skipped) + 1, len(code)]
endfunction
