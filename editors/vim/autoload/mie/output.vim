" :MieOutput. The server runs the pipeline and sends the pane's whole text.

let s:cpo = &cpoptions
set cpoptions&vim

" By URI, which is also the buffer's name: that buffer, the input's, and the pipeline.
let s:panes = {}

function! mie#output#Open(name, modifiers) abort
  try
    let pipeline = s:Choose(s:Pipelines(), a:name)
    if !empty(pipeline)
      call s:Open(pipeline, a:modifiers)
    endif
  catch /^mie: /
    call mie#message#Error([v:exception[5:]])
  endtry
endfunction

function! mie#output#Complete(...) abort
  try
    return join(s:Pipelines(), "\n")
  catch /^mie: /
    return ''
  endtry
endfunction

function! mie#output#Fill(uri, text) abort
  if !has_key(s:panes, a:uri)
    return
  endif
  let [buffer, lines] = [s:panes[a:uri].buffer, split(a:text, "\n")]
  call setbufvar(buffer, '&modifiable', 1)
  call setbufline(buffer, 1, lines)
  silent call deletebufline(buffer, len(lines) + 1, '$')
  call setbufvar(buffer, '&modifiable', 0)
  call s:Synchronise(buffer)
  call win_execute(get(win_findbuf(buffer), 0), 'call s:NoticeLog()')
endfunction

" A log has colours, folds and lenses of its own, and the pane was empty when those were chosen.
function! s:NoticeLog() abort
  if mie#log#IsLog() != get(b:, 'mie_is_log')
    let b:mie_is_log = mie#log#IsLog()
    setlocal filetype=mie
    if has('nvim')
      call luaeval('require("mie.changes").show_lenses(_A)', bufnr(''))
    endif
  endif
endfunction

" Vim has no client to show a pane's diagnostics, so its errors go to the location list.
function! mie#output#Mark(uri, diagnostics) abort
  let buffer = get(s:panes, a:uri, {'buffer': -1}).buffer
  let errors = map(filter(copy(a:diagnostics), 'v:val.severity == 1'), {_, each -> {
        \ 'bufnr': buffer, 'lnum': each.range.start.line + 1, 'col': each.range.start.character + 1,
        \ 'type': 'E', 'text': each.message}})
  for window in win_findbuf(buffer)
    call setloclist(window, errors, 'r')
    call sign_unplace('mie', {'buffer': buffer})
    call sign_placelist(map(copy(errors), {_, each -> {'group': 'mie', 'name': 'mieError', 'buffer': buffer, 'lnum': each.lnum}}))
  endfor
endfunction

" Asks for the panes of that input again, as a new server must be.
function! mie#output#Resume(input) abort
  for [uri, pane] in items(s:panes)
    if pane.input == a:input
      call s:Notify(pane, 'mie/showOutput', {'uri': uri, 'pipeline': pane.pipeline})
    endif
  endfor
endfunction

function! s:Pipelines() abort
  if &buftype ==# 'nofile' && has_key(s:panes, bufname(''))
    throw 'mie: this is an output already; go to its input'
  endif
  return map(mie#server#Request('mie/pipelines', {}), 'v:val.name')
endfunction

function! s:Choose(names, name) abort
  if !empty(a:name) && index(a:names, a:name) < 0
    throw printf('mie: there is no pipeline %s; mie.toml has %s', a:name, join(a:names, ', '))
  elseif !empty(a:name) || len(a:names) == 1
    return empty(a:name) ? a:names[0] : a:name
  endif
  let number = inputlist(['Pipeline:'] + map(copy(a:names), {index, name -> (index + 1) . '. ' . name}))
  redraw
  return number > 0 ? get(a:names, number - 1, '') : ''
endfunction

function! s:Open(pipeline, modifiers) abort
  " As if beside the input, whose project it then has.
  let path = empty(bufname('')) ? fnamemodify('untitled-' . bufnr(''), ':p') : expand('%:p', 1)
  let path = substitute(path, '\.mie$', '', '') . '.' . tr(a:pipeline, '/', '-') . '.mie'
  let uri = substitute(mie#server#FileUri(path), '^file', 'mie-output', '')
  let [input, window, root] = [bufnr(''), win_getid(), mie#server#Root()]
  if !has_key(s:panes, uri) || bufwinid(s:panes[uri].buffer) < 0
    let buffer = bufadd(uri)
    let s:panes[uri] = {'buffer': buffer, 'input': input, 'pipeline': a:pipeline, 'root': root}
    for [option, value] in [['buftype', 'nofile'], ['bufhidden', 'wipe'], ['swapfile', 0], ['modeline', 0], ['undolevels', -1]]
      call setbufvar(buffer, '&' . option, value)
    endfor
    call setbufvar(buffer, 'ale_enabled', 0)
    call setbufvar(buffer, 'mie_root', root)
    execute 'silent keepalt' (empty(a:modifiers) ? 'vertical rightbelow' : a:modifiers) 'sbuffer' buffer
    setlocal filetype=mie nomodifiable
    call win_gotoid(window)
  endif
  call s:Notify(s:panes[uri], 'mie/showOutput', {'uri': uri, 'pipeline': a:pipeline})
endfunction

function! s:Close(uri) abort
  if has_key(s:panes, a:uri)
    call s:Notify(remove(s:panes, a:uri), 'mie/hideOutput', {'uri': a:uri})
  endif
endfunction

" :edit in a pane runs its pipeline again.
function! s:Reload(uri) abort
  if has_key(s:panes, a:uri) && !empty(getbufvar(s:panes[a:uri].buffer, '&filetype'))
    setlocal filetype=mie
    call mie#output#Resume(s:panes[a:uri].input)
  endif
endfunction

function! s:Notify(pane, method, params) abort
  if has('nvim')
    call luaeval('require("mie.output").notify(unpack(_A))', [a:pane.input, a:method, a:params])
  else
    call mie#server#Notify(a:pane.root, a:pane.input, a:method, a:params)
  endif
endfunction

" Neovim's client follows edits by itself.
function! s:Synchronise(buffer) abort
  for pane in has('nvim') ? [] : values(s:panes)
    if a:buffer == pane.input || a:buffer == pane.buffer
      return mie#server#Update(pane.root, a:buffer)
    endif
  endfor
endfunction

call sign_define('mieError', {'text': '>>', 'texthl': 'ErrorMsg'})

augroup mie_output
  autocmd!
  " With this, a tag may lead to a pane, though it is no file.
  autocmd BufReadCmd mie-output://* call s:Reload(bufname(+expand('<abuf>')))
  autocmd BufWipeout mie-output://* call s:Close(bufname(+expand('<abuf>')))
  if has('nvim')
    autocmd LspAttach * call mie#output#Resume(+expand('<abuf>'))
  else
    autocmd TextChanged,TextChangedI,TextChangedP * call s:Synchronise(bufnr(''))
    autocmd BufWritePost * call mie#output#Resume(+expand('<abuf>'))
  endif
augroup END

let &cpoptions = s:cpo
unlet s:cpo
