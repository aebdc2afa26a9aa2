" Patterns for Mie's tokens and lines, shared by highlighting, indenting and folding.

let s:cpo = &cpoptions
set cpoptions&vim

" A name may hold a dash, but never that of `->`.
let g:mie#pattern#word = '[A-Za-z_]\%([A-Za-z0-9_]\|->\@!\)*'
let g:mie#pattern#name = g:mie#pattern#word . '\%(\.' . g:mie#pattern#word . '\)*'
let g:mie#pattern#dotted_name = g:mie#pattern#word . '\%(\.' . g:mie#pattern#word . '\)\+'
let g:mie#pattern#local_name = '\%([A-Za-z0-9_.]\|->\@!\)\+'

" Vim knows characters past 255 only when 'encoding' is Unicode.
let g:mie#pattern#blank = &encoding ==# 'utf-8'
      \ ? '[ \t\r\x0b\x0c\u0085\u00a0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000\ufeff]'
      \ : '[ \t\r\x0b\x0c]'

let s:blanks = g:mie#pattern#blank . '*'
let s:code = '^\%([^;"]\|"\%([^"\\]\|\\.\)*"\)*'

let g:mie#pattern#opens_region = s:code . '{' . s:blanks . '\%(;.*\)\=$'
let g:mie#pattern#closes_region = '^' . s:blanks . '}'
let g:mie#pattern#continues = s:code . '\\' . s:blanks . '$'
let g:mie#pattern#label = '^' . s:blanks . '\^'
let g:mie#pattern#no_code = '^' . s:blanks . '\%(;.*\)\=$'
let g:mie#pattern#separator = '^' . s:blanks . '; -----' . s:blanks . '$'
" The start of a line that, if it opens a region, goes on with the op before it: `case {`.
let g:mie#pattern#clause = '^' . s:blanks . g:mie#pattern#word . '[A-Za-z0-9_.-]\@!'

" What stands before an op on its line: the indentation, and a label.
let g:mie#pattern#before_op = '^' . s:blanks . '\%(\^' . g:mie#pattern#local_name
      \ . '\%((.\{-})\)\=' . s:blanks . ':' . s:blanks . '\)\='
let s:register = '[%$]' . g:mie#pattern#local_name . s:blanks
let g:mie#pattern#results = '\%(' . s:register . '\%(,' . s:blanks . s:register . '\)*=' . s:blanks . '\)\='
let g:mie#pattern#code = s:code

let &cpoptions = s:cpo
unlet s:cpo
