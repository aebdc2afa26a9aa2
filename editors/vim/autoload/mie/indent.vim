" Indentation: a level for each region, labels one level out, continued lines one level in.

function! mie#indent#Of(lnum) abort
  if s:IsContinued(a:lnum)
    return s:IsContinued(a:lnum - 1) ? indent(a:lnum - 1) : s:Level(a:lnum - 1) + shiftwidth()
  endif
  let line = getline(a:lnum)
  if line =~# g:mie#pattern#closes_region || line =~# g:mie#pattern#label
    return s:RegionLevel(a:lnum)
  endif
  let previous = s:PreviousCode(a:lnum)
  if previous == 0
    return 0
  endif
  return s:Level(previous) + (getline(previous) =~# g:mie#pattern#opens_region ? shiftwidth() : 0)
endfunction

function! s:IsContinued(lnum) abort
  return getline(a:lnum - 1) =~# g:mie#pattern#continues
endfunction

function! s:PreviousCode(lnum) abort
  let lnum = prevnonblank(a:lnum - 1)
  while getline(lnum) =~# '^\s*;'
    let lnum = prevnonblank(lnum - 1)
  endwhile
  return lnum
endfunction

" The indent of ops in the block that holds this line.
function! s:Level(lnum) abort
  let first = a:lnum
  while s:IsContinued(first)
    let first -= 1
  endwhile
  return indent(first) + (getline(first) =~# g:mie#pattern#label ? shiftwidth() : 0)
endfunction

" The indent of the labels and the closing brace of the region that holds this line.
function! s:RegionLevel(lnum) abort
  let closed = 0
  let lnum = a:lnum
  while lnum > 1
    let lnum -= 1
    let line = getline(lnum)
    if line !~# '[{}^]'
      continue
    endif
    if line =~# g:mie#pattern#opens_region
      if closed == 0
        return s:Level(lnum)
      endif
      let closed -= 1
    endif
    if line =~# g:mie#pattern#closes_region
      let closed += 1
    elseif closed == 0 && line =~# g:mie#pattern#label && !s:IsContinued(lnum)
      return indent(lnum)
    endif
  endwhile
  return 0
endfunction
