" Finds ops, blocks and functions from the lines alone, with no server or parser.
" Each is [first line, last line], or [] if there is none. Lines count from 1.

let s:cpo = &cpoptions
set cpoptions&vim

" The built-in functions whose header need not hold a symbol.
let s:functions = '^\~\=\%(\k\+\.func\|ivy\.\%(init-text\|msgh\.object\|method\|object[-.]prop'
      \ . '\|lambda\|lambda\.body\)\)$'
let s:named = '^\%(\s\+' . g:mie#pattern#word . '\)*\s*@'
let s:containers = '\.\%(module\|class\)$'

" These let search() pass over most lines, which is far quicker than a loop.
let s:brace = '^' . g:mie#pattern#blank . '*}\|{' . g:mie#pattern#blank . '*\%(;\|$\)'
let s:boundary = s:brace . '\|' . g:mie#pattern#label . '\|' . g:mie#pattern#separator

" The op that a line belongs to, with its regions and clauses. A label alone has none.
function! mie#structure#Op(lnum) abort
  let first = mie#structure#FirstLine(a:lnum)
  let last = first && s:OpText(first) !~# g:mie#pattern#no_code ? s:LastLine(first) : 0
  return last ? [first, last] : []
endfunction

" The first line of the statement that a line belongs to. 0 for a `}` that closes nothing.
function! mie#structure#FirstLine(lnum) abort
  let lnum = a:lnum
  while lnum
    if s:IsContinued(lnum)
      let lnum -= 1
    elseif getline(lnum) =~# g:mie#pattern#closes_region
      let lnum = mie#structure#Opener(lnum)
    elseif s:IsClause(lnum) && mie#structure#Code(lnum - 1, -1)
      let lnum = mie#structure#Code(lnum - 1, -1)
    else
      break
    endif
  endwhile
  return lnum
endfunction

" Whether a function starts on a line. That of a user's dialect is known by its name or its symbol.
function! mie#structure#IsFunction(lnum) abort
  if s:IsContinued(a:lnum)
    return 0
  endif
  let last = s:LastContinuation(a:lnum)
  let header = substitute(join([s:OpText(a:lnum)] + getline(a:lnum + 1, last)), '\\\s', ' ', 'g')
  let parts = matchlist(header, '^' . g:mie#pattern#results . '\(\~\=' . g:mie#pattern#dotted_name . '\)\(.*\)')
  if empty(parts)
    return 0
  endif
  let has_region = s:Opens(last) || getline(last) =~# g:mie#pattern#code . '{\s*}'
        \ || s:IsClause(mie#structure#Code(last + 1, 1))
  return has_region && (parts[1] =~# s:functions || parts[2] =~# s:named && parts[1] !~# s:containers)
endfunction

function! mie#structure#IsLabel(lnum) abort
  return getline(a:lnum) =~# g:mie#pattern#label && !s:IsContinued(a:lnum)
endfunction

" The block that holds a line: from its label, or else its first op, to its last op.
function! mie#structure#Block(lnum) abort
  let lnum = mie#structure#FirstLine(a:lnum)
  if !lnum
    return []
  endif
  let above = mie#structure#IsLabel(lnum) ? lnum : s:Boundary(lnum, -1, s:boundary)
  let below = s:Boundary(lnum, 1, s:boundary)
  let is_labelled = above == lnum || mie#structure#IsLabel(above) && !s:Holds(above, lnum)
  let first = is_labelled ? above : mie#structure#Code(above + 1, 1)
  let last = mie#structure#Code(below ? below - 1 : line('$'), -1)
  return first && first <= last ? [first, last] : []
endfunction

" The line that opens the region around a line, or the one that a `}` line closes. Else 0.
function! mie#structure#Opener(lnum) abort
  return s:Boundary(a:lnum, -1, s:brace)
endfunction

" The line that closes the region which a line opens. Else 0.
function! mie#structure#Closer(lnum) abort
  let closer = s:Boundary(a:lnum, 1, s:brace, 'inside')
  let first = a:lnum
  while s:IsContinued(first)
    let first -= 1
  endwhile
  " A region that was left open must not take the `}` of the one around it.
  return closer && indent(closer) < indent(first) && !s:BracesBalance() ? 0 : closer
endfunction

" The nearest line with code, from this one on, in the direction 1 or -1. Else 0.
function! mie#structure#Code(lnum, direction) abort
  let lnum = a:lnum
  while lnum >= 1 && lnum <= line('$')
    if getline(lnum) !~# g:mie#pattern#no_code
      return lnum
    endif
    let lnum += a:direction
  endwhile
  return 0
endfunction

" The nearest line past this one that matches, in the direction 1 or -1. Else 0. Moves the cursor.
function! mie#structure#Search(pattern, lnum, direction) abort
  let start = a:lnum + (a:direction > 0)
  if start > line('$')
    return 0
  endif
  call cursor(start, 1)
  return search(a:pattern, a:direction > 0 ? 'cW' : 'bW')
endfunction

function! s:LastLine(first) abort
  let lnum = a:first
  while lnum
    let lnum = s:LastContinuation(lnum)
    if s:Opens(lnum)
      let lnum = mie#structure#Closer(lnum)
    elseif s:IsClause(mie#structure#Code(lnum + 1, 1))
      let lnum = mie#structure#Code(lnum + 1, 1)
    else
      break
    endif
  endwhile
  return lnum
endfunction

" The nearest brace, label or `; -----` of those in `pattern` that lies in no inner region. Else 0.
" With a fourth argument, the search starts inside the region that the line opens.
function! s:Boundary(lnum, direction, pattern, ...) abort
  let depth = a:direction > 0 && !a:0 && s:Opens(a:lnum)
  let lnum = mie#structure#Search(a:pattern, a:lnum, a:direction)
  while lnum
    let line = getline(lnum)
    let [closes, opens] = [line =~# g:mie#pattern#closes_region, s:Opens(lnum)]
    let [leaves, enters] = a:direction > 0 ? [closes, opens] : [opens, closes]
    let is_between_blocks = a:pattern ==# s:boundary
          \ && (mie#structure#IsLabel(lnum) || line =~# g:mie#pattern#separator)
    if depth < leaves || depth == leaves && is_between_blocks
      return lnum
    endif
    let depth += enters - leaves
    let lnum = mie#structure#Search(a:pattern, lnum, a:direction)
  endwhile
  return 0
endfunction

function! s:Holds(opener, lnum) abort
  return s:Opens(a:opener) && mie#structure#Opener(a:lnum) == a:opener
endfunction

function! s:BracesBalance() abort
  let lines = filter(getline(1, '$'), 'v:val =~# "[{}]"')
  return len(filter(copy(lines), 'v:val =~# g:mie#pattern#opens_region'))
        \ == len(filter(lines, 'v:val =~# g:mie#pattern#closes_region'))
endfunction

function! s:OpText(lnum) abort
  return substitute(getline(a:lnum), g:mie#pattern#before_op, '', '')
endfunction

function! s:LastContinuation(lnum) abort
  let lnum = a:lnum
  while lnum < line('$') && s:IsContinued(lnum + 1)
    let lnum += 1
  endwhile
  return lnum
endfunction

function! s:IsContinued(lnum) abort
  let above = getline(a:lnum - 1)
  return stridx(above, '\') >= 0 && above =~# g:mie#pattern#continues
endfunction

function! s:IsClause(lnum) abort
  return getline(a:lnum) =~# g:mie#pattern#clause && s:Opens(s:LastContinuation(a:lnum))
endfunction

function! s:Opens(lnum) abort
  let line = getline(a:lnum)
  return stridx(line, '{') >= 0 && line =~# g:mie#pattern#opens_region
endfunction

let &cpoptions = s:cpo
unlet s:cpo
