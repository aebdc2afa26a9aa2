" Pass logs.

let g:mie#log#banner = '^\s*\%(;\s*\)\=\%(// -----// IR Dump .*//----- //'
      \ . '\|\%(# \)\=\*\*\* IR Dump \%(After\|Before\|At\).*\*\*\*:\=\)\s*$'

" Searching all of a big file would hold up its opening.
let s:lines_searched = 2000

function! mie#log#IsLog() abort
  return bufname('%') =~# '\.mie\.log$' || match(getline(1, s:lines_searched), g:mie#log#banner) >= 0
endfunction
