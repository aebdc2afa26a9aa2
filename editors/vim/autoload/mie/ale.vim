" An 'omnifunc' over ALE's completion. ALE's own ends a word at a sigil, a dot or a dash, so it
" would drop `%sum` as a match for `%su`, and turn `arith.` into `arith.arith.addi`.

function! mie#ale#Complete(findstart, base) abort
  if !a:findstart
    return ale#completion#OmniFunc(0, a:base)
  endif
  let before = strpart(getline('.'), 0, col('.') - 1)
  " A `~`, `+` or `*` belongs to an op name, but the `*` of `memref<4*f32>` belongs to nothing.
  let prefix = matchstr(before, '\%(\%(^\|[ \t=:]\)\@1<=[~+*]\)\=\k*$')
  if !ale#completion#GetCompletions('ale-omnifunc', {'prefix': prefix})
    return -3
  endif
  return len(before) - len(prefix)
endfunction
