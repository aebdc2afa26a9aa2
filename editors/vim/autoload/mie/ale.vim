" What ALE needs besides the linter: a fixer, and completion.

" Make :ALEFix format the current buffer, unless the user has chosen its fixers.
function! mie#ale#EnableFixer() abort
  call ale#fix#registry#Add('mie_lsp', 'mie#ale#Fix', ['mie'], 'Indent with mie-lsp fmt')
  let chosen = get(g:, 'ale_fixers', {})
  if !exists('b:ale_fixers') && !has_key(chosen, 'mie')
    " The fixers for all file types would be dropped once this one has its own.
    let for_all = get(chosen, '*', [])
    let b:ale_fixers = ['mie_lsp'] + (type(for_all) == v:t_list ? for_all : [for_all])
    let b:undo_ftplugin .= ' | unlet! b:ale_fixers'
  endif
endfunction

" Standard input takes the settings of the working folder.
function! mie#ale#Fix(buffer) abort
  let folder = expand('#' . a:buffer . ':p:h')
  return {'command': 'mie-lsp fmt -', 'cwd': isdirectory(folder) ? '%s:h' : ''}
endfunction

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
