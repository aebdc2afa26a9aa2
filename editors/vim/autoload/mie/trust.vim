" Whether the user lets a project's code run: its compiler and its tests.

let s:cpo = &cpoptions
set cpoptions&vim

" '' if that of the current buffer's project may run, or else why not, with the remedy.
function! mie#trust#Refusal() abort
  let options = mie#trust#Options(mie#server#Root())
  let folders = get(options, 'trustedFolders', [mie#server#Root()])
  " A link may lead out of the project.
  let is_trusted = options.trustWorkspace && (empty(bufname('')) || s:IsInside(expand('%:p', 1), folders))
  return is_trusted ? '' : 'the workspace is not trusted; ' . options.trustRemedy
endfunction

" What a server for that folder is told when it starts.
function! mie#trust#Options(root) abort
  let folders = s:ListedFolders()
  let options = {'trustWorkspace': v:false, 'trustRemedy': 'add it to g:mie_trusted_folders'}
  if s:IsInside(empty(a:root) ? expand('%:p', 1) : a:root, folders)
    return extend(options, {'trustWorkspace': v:true, 'trustedFolders': folders})
  elseif has('nvim-0.11') && filereadable(a:root . '/mie.toml')
    call extend(options, luaeval('require("mie.trust").options(_A)', a:root))
  endif
  return options
endfunction

" A relative name would trust whichever folder Vim is started in.
function! s:ListedFolders() abort
  let listed = get(g:, 'mie_trusted_folders', [])
  let names = filter(type(listed) == v:t_list ? copy(listed) : [listed], {_, name -> name =~# '^\%([/~]\|\a:[/\\]\)'})
  return filter(map(names, {_, name -> fnamemodify(name, ':p')}), {_, folder -> isdirectory(folder)})
endfunction

function! s:IsInside(path, folders) abort
  let real = s:RealName(a:path)
  return !empty(a:path) && !empty(filter(copy(a:folders), {_, folder -> stridx(real, s:RealName(folder)) == 0}))
endfunction

" With one slash at its end, so that /a is not taken to hold /ab.
function! s:RealName(path) abort
  let real = resolve(a:path)
  return substitute(has('win32') ? tr(real, '\', '/') : real, '/*$', '/', '')
endfunction

let &cpoptions = s:cpo
unlet s:cpo
