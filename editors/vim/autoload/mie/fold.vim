" Folding by region.

" Folds are computed for the whole file when it opens, which would hold up a big dump.
let s:max_lines = 10000

" Fold the current buffer with a 'foldexpr', unless the user has chosen a method.
function! mie#fold#Enable(expression) abort
  if &l:foldmethod !=# 'manual' || line('$') > s:max_lines
    return
  endif
  let &l:foldexpr = a:expression
  setlocal foldmethod=expr
  if &foldlevelstart < 0 && &l:foldlevel == 0
    setlocal foldlevel=99
  endif
  let b:undo_ftplugin .= ' | setlocal foldmethod< foldexpr< foldlevel< | unlet! b:mie_folds'
endfunction

" Relative levels ("a1", "=") make Vim rescan the file at each keystroke, so absolute ones are kept
" and counted again only when a line or a brace comes or goes.
function! mie#fold#Level(lnum) abort
  if !exists('b:mie_folds') || len(b:mie_folds.steps) != line('$')
        \ || b:mie_folds.steps[a:lnum - 1] != s:Step(getline(a:lnum))
    let b:mie_folds = s:Count()
  endif
  return b:mie_folds.levels[a:lnum - 1]
endfunction

" How a line changes the depth. `} else {` does not, so an op folds with all its regions.
function! s:Step(line) abort
  return (stridx(a:line, '{') >= 0 && a:line =~# g:mie#pattern#opens_region)
        \ - (a:line =~# g:mie#pattern#closes_region)
endfunction

function! s:Count() abort
  let steps = map(getline(1, '$'), 'v:val =~# "[{}]" ? s:Step(v:val) : 0')
  let levels = []
  let depth = 0
  for step in steps
    call add(levels, step == 0 ? depth : step > 0 ? '>' . (depth + 1) : depth ? '<' . depth : 0)
    let depth += depth + step < 0 ? 0 : step
  endfor
  return {'steps': steps, 'levels': levels}
endfunction
