" Neovim's own client already runs the server, and two would report everything twice.
if has('nvim-0.11') && get(g:, 'mie_lsp', 1)
  finish
endif

function! ale_linters#mie#mie_lsp#ProjectRoot(buffer) abort
  let settings = ale#path#FindNearestFile(a:buffer, 'mie.toml')
  if !empty(settings)
    return fnamemodify(settings, ':h')
  endif
  let repository = ale#path#FindNearestDirectory(a:buffer, '.git')
  " ALE starts no server without a root, so a lone file gets its folder.
  return empty(repository) ? expand('#' . a:buffer . ':p:h') : fnamemodify(repository, ':h:h')
endfunction

" By default ALE shows only the messages that are errors.
function! ale_linters#mie#mie_lsp#Options(buffer) abort
  return extend(mie#trust#Options(ale_linters#mie#mie_lsp#ProjectRoot(a:buffer)), {'trustNotice': 'error'})
endfunction

call ale#linter#Define('mie', {
      \ 'name': 'mie_lsp',
      \ 'lsp': 'stdio',
      \ 'executable': 'mie-lsp',
      \ 'command': '%e --stdio',
      \ 'project_root': function('ale_linters#mie#mie_lsp#ProjectRoot'),
      \ 'initialization_options': function('ale_linters#mie#mie_lsp#Options'),
      \ })
