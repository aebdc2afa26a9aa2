" Motions by function and by block. A target is 'function', 'end' (of a function) or 'block'.

" The keys that make a motion. With nowhere to go, they cancel a pending operator.
function! mie#motion#Keys(target, direction) abort
  let view = winsaveview()
  let lnum = s:Destination(a:target, a:direction, 1)
  call winrestview(view)
  let mode = mode(1)
  if !lnum
    return mode =~# '^no' ? "\<Esc>" : "\<Cmd>\<CR>"
  endif
  " An operator would otherwise stop just short of the `}`.
  let linewise = mode ==# 'no' && a:target ==# 'end' ? 'V' : ''
  return printf("%s\<Cmd>call mie#motion#Go('%s', %d)\<CR>", linewise, a:target, a:direction)
endfunction

function! mie#motion#Go(target, direction) abort
  let view = winsaveview()
  let lnum = s:Destination(a:target, a:direction, v:count1)
  call winrestview(view)
  if lnum
    call setpos("''", getpos('.'))
    call cursor(lnum, match(getline(lnum), '\S') + 1)
    if &foldopen =~# 'block\|all' && mode(1) !~# '^no'
      normal! zv
    endif
  endif
endfunction

" A count that is too big stops at the last target.
function! s:Destination(target, direction, count) abort
  let [from, found] = [line('.'), 0]
  " From inside a header or a label's line, a step back goes to its start.
  let from += a:direction < 0 && from < line('$') && strpart(getline('.'), 0, col('.') - 1) =~# '\S'
  for _ in range(min([a:count, line('$')]))
    let from = s:Next(a:target, from, a:direction)
    if !from
      break
    endif
    let found = from
  endfor
  return found
endfunction

function! s:Next(target, lnum, direction) abort
  let pattern = s:candidates[a:target]
  let lnum = mie#structure#Search(pattern, a:lnum, a:direction)
  while lnum && !s:IsTarget(a:target, lnum)
    let lnum = mie#structure#Search(pattern, lnum, a:direction)
  endwhile
  return lnum
endfunction

" A header holds a brace, goes on in the next line, or has its first clause there.
let s:candidates = {'function': '{\|\\\s*$\|prop\s', 'end': '}', 'block': g:mie#pattern#label}

function! s:IsTarget(target, lnum) abort
  if a:target ==# 'block'
    return mie#structure#IsLabel(a:lnum)
  elseif a:target ==# 'function'
    return mie#structure#IsFunction(a:lnum)
  endif
  let first = mie#structure#FirstLine(a:lnum)
  return first && mie#structure#IsFunction(first) && get(mie#structure#Op(first), 1) == a:lnum
endfunction
