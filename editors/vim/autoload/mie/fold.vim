" Folding by region and by labelled block.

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
" and counted again only when a line, a brace or a label comes or goes.
function! mie#fold#Level(lnum) abort
  if !exists('b:mie_folds') || len(b:mie_folds.steps) != line('$')
        \ || b:mie_folds.steps[a:lnum - 1] !=# s:Step(a:lnum)
    let b:mie_folds = s:Count()
  endif
  return b:mie_folds.levels[a:lnum - 1]
endfunction

" What a line does to the folds, as some of `}`, `^`, `{`, `\` and, for `; -----`, `-`.
" A banner is `=`.
function! s:Step(lnum) abort
  let line = getline(a:lnum)
  if line !~# '[{}^\\]\|; -----\|IR Dump '
    return ''
  elseif stridx(line, 'IR Dump ') >= 0 && line =~# g:mie#log#banner
    return '='
  endif
  return (line =~# g:mie#pattern#closes_region ? '}' : '')
        \ . (line =~# g:mie#pattern#label ? '^' : '')
        \ . (stridx(line, '{') >= 0 && line =~# g:mie#pattern#opens_region ? '{' : '')
        \ . (stridx(line, '\') >= 0 && line =~# g:mie#pattern#continues ? '\' : '')
        \ . (line =~# g:mie#pattern#separator ? '-' : '')
endfunction

function! s:Count() abort
  let steps = map(range(1, line('$')), 's:Step(v:val)')
  let levels = []
  " For each open region, the level of its braces and that of its current block.
  let regions = [[0, 0]]
  let previous = ''
  for step in steps
    let [braces, block] = regions[-1]
    if empty(step)
      call add(levels, block)
    elseif step ==# '='
      let regions = [[1, 1]]
      call add(levels, '>1')
    elseif step ==# '-'
      let regions = [[regions[0][0], regions[0][0]]]
      call add(levels, regions[0][0])
    elseif step[0] ==# '}' && len(regions) > 1
      " After `} else {` the fold goes on, so an op folds with all its regions.
      let regions[-1] = [braces, braces]
      if step !~# '{'
        call remove(regions, -1)
      endif
      call add(levels, braces)
    elseif step[0] ==# '^' && previous !~# '\\'
      let regions[-1] = [braces, braces + 1]
      " One line starts one fold, so a region that opens here shares the block's.
      let regions += step =~# '{' ? [[braces + 1, braces + 1]] : []
      call add(levels, '>' . (braces + 1))
    elseif step =~# '{'
      call add(regions, [block + 1, block + 1])
      call add(levels, '>' . (block + 1))
    else
      call add(levels, block)
    endif
    let previous = step
  endfor
  return {'steps': steps, 'levels': levels}
endfunction
