" Asks the language server about the cursor's place, through Vim's own LSP channel.
" A server starts at the first question, and stays so that later ones cost only what has changed.

let s:cpo = &cpoptions
set cpoptions&vim

" CTRL-C ends the wait sooner.
let s:timeout_ms = 120000
" By workspace root: the job, and the b:changedtick that it has of each URI.
let s:servers = {}

function! mie#server#IsSupported() abort
  return has('job') && has('patch-8.2.4780')
endfunction

" The result of a request such as 'textDocument/hover', or v:null. Throws 'mie: ' and the reason.
function! mie#server#AskAtCursor(method) abort
  return mie#server#Ask(a:method, {'position': {'line': line('.') - 1, 'character': col('.') - 1}})
endfunction

" Likewise, about the current buffer.
function! mie#server#Ask(method, params) abort
  let server = s:Server(mie#server#Root())
  call s:Synchronise(server, bufnr(''))
  return s:Request(server, a:method, extend({'textDocument': {'uri': s:Uri(bufnr(''))}}, a:params))
endfunction

" Likewise, but in Neovim through its own client.
function! mie#server#Request(method, params) abort
  if has('nvim-0.11')
    let [answer, problem] = luaeval('require("mie.changes").ask(_A[1], _A[2])', [a:method, a:params])
    if !empty(problem)
      throw 'mie: ' . problem
    endif
    return answer
  elseif !mie#server#IsSupported()
    throw 'mie: this needs Vim 8.2.4780 or Neovim 0.11'
  endif
  return mie#server#Ask(a:method, a:params)
endfunction

" Like `Ask`, but the reply goes to the callback. It gives the job, and the request's id.
function! mie#server#Send(method, params, Callback) abort
  let server = s:Server(mie#server#Root())
  call s:Synchronise(server, bufnr(''))
  let params = extend({'textDocument': {'uri': s:Uri(bufnr(''))}}, a:params)
  return [server.job, ch_sendexpr(server.job, {'method': a:method, 'params': params}, {'callback': a:Callback}).id]
endfunction

" To the server of a root, about a buffer. One that has stopped is left so.
function! mie#server#Notify(root, buffer, method, params) abort
  if s:IsRunning(a:root)
    call s:Notify(s:servers[a:root], a:method, extend({'textDocument': {'uri': s:Uri(a:buffer)}}, a:params))
  endif
endfunction

" Sends the buffer's text, without waiting.
function! mie#server#Update(root, buffer) abort
  if s:IsRunning(a:root)
    call s:Synchronise(s:servers[a:root], a:buffer)
  endif
endfunction

" The file of a URI, or '' for a buffer with no name.
function! mie#server#Path(uri) abort
  if a:uri !~# '^file://'
    return a:uri =~# '^mie-output:' ? a:uri : ''
  endif
  let path = substitute(a:uri[7:], '%\(\x\x\)', '\=printf("%c", str2nr(submatch(1), 16))', 'g')
  return has('win32') ? substitute(path, '^/\ze\a:', '', '') : path
endfunction

function! s:Uri(buffer) abort
  if bufname(a:buffer) =~# '^mie-output:'
    return bufname(a:buffer)
  endif
  return empty(bufname(a:buffer)) ? 'untitled:' . a:buffer : mie#server#FileUri(expand('#' . a:buffer . ':p', 1))
endfunction

function! mie#server#FileUri(path) abort
  let path = has('win32') ? '/' . tr(a:path, '\', '/') : a:path
  let bytes = map(range(len(path)), 'path[v:val]')
  return 'file://' . join(map(bytes, {_, byte ->
        \ byte =~# '^[A-Za-z0-9/._~-]$' ? byte : printf('%%%02X', char2nr(byte))}), '')
endfunction

" The folder of the nearest mie.toml, or else the repository, or else ''.
function! mie#server#Root() abort
  if exists('b:mie_root')
    return b:mie_root
  endif
  for marker in ['mie.toml', '.git']
    let [folder, inner] = [empty(bufname('')) ? getcwd() : expand('%:p:h', 1), '']
    while folder !=# inner
      if !empty(getftype(folder . '/' . marker))
        return folder
      endif
      let [folder, inner] = [fnamemodify(folder, ':h'), folder]
    endwhile
  endfor
  return ''
endfunction

function! s:IsRunning(root) abort
  return has_key(s:servers, a:root) && job_status(s:servers[a:root].job) ==# 'run'
endfunction

function! s:Server(root) abort
  let trust = mie#trust#Options(a:root)
  if s:IsRunning(a:root)
    if s:servers[a:root].trust ==# trust
      return s:servers[a:root]
    endif
    call job_stop(s:servers[a:root].job)
  endif
  if !executable('mie-lsp')
    throw 'mie: mie-lsp is not on PATH; see :help mie-install'
  endif
  let options = {'in_mode': 'lsp', 'out_mode': 'lsp', 'err_io': 'null', 'noblock': 1}
  let options.out_cb = function('s:Receive')
  let options.exit_cb = {job, _ -> mie#request#Abandon(job)}
  let server = {'job': job_start(['mie-lsp', '--stdio'], options), 'versions': {}, 'trust': trust}
  call s:Request(server, 'initialize', {
        \ 'processId': getpid(),
        \ 'rootUri': empty(a:root) ? v:null : mie#server#FileUri(a:root),
        \ 'capabilities': {'general': {'positionEncodings': ['utf-8']}},
        \ 'initializationOptions': extend({'compilerCheck': v:false}, trust),
        \ })
  call s:Notify(server, 'initialized', {})
  let s:servers[a:root] = server
  return server
endfunction

function! s:Receive(channel, message) abort
  let [method, params] = [get(a:message, 'method', ''), get(a:message, 'params', {})]
  if method ==# 'mie/output'
    call mie#output#Fill(params.uri, params.text)
  elseif method ==# '$/progress'
    call mie#request#Progress(params.token, params.value)
  elseif method ==# 'textDocument/publishDiagnostics' && params.uri =~# '^mie-output:'
    call mie#output#Mark(params.uri, params.diagnostics)
  endif
endfunction

" The server gets that buffer and all unsaved ones, and reads the rest from disk.
function! s:Synchronise(server, wanted) abort
  let versions = {}
  for buffer in getbufinfo({'bufloaded': 1})
    let uri = s:Uri(buffer.bufnr)
    let known = get(a:server.versions, uri, [])
    if getbufvar(buffer.bufnr, '&filetype') !~# '\<mie\>'
          \ || !(buffer.bufnr == a:wanted || buffer.changed || !empty(known))
      continue
    endif
    let versions[uri] = [buffer.bufnr, buffer.changedtick]
    if known == versions[uri]
      continue
    endif
    let document = {'uri': uri, 'version': buffer.changedtick}
    let text = {'text': join(getbufline(buffer.bufnr, 1, '$'), "\n") . "\n"}
    if empty(known)
      call extend(document, extend(text, {'languageId': 'mie'}))
      call s:Notify(a:server, 'textDocument/didOpen', {'textDocument': document})
    else
      call s:Notify(a:server, 'textDocument/didChange', {'textDocument': document, 'contentChanges': [text]})
    endif
  endfor
  for uri in filter(keys(a:server.versions), '!has_key(versions, v:val)')
    call s:Notify(a:server, 'textDocument/didClose', {'textDocument': {'uri': uri}})
  endfor
  let a:server.versions = versions
endfunction

function! s:Notify(server, method, params) abort
  call ch_sendexpr(a:server.job, {'method': a:method, 'params': a:params})
endfunction

function! s:Request(server, method, params) abort
  let replies = []
  " ch_evalexpr() cannot be interrupted.
  call ch_sendexpr(a:server.job, {'method': a:method, 'params': a:params},
        \ {'callback': {_, reply -> add(replies, reply)}})
  let start = reltime()
  while empty(replies)
    if job_status(a:server.job) !=# 'run' || reltimefloat(reltime(start)) * 1000 > s:timeout_ms
      throw 'mie: mie-lsp gave no answer; run it in a shell to see why'
    endif
    sleep 5m
  endwhile
  if has_key(replies[0], 'error')
    throw 'mie: ' . replies[0].error.message
  endif
  return replies[0].result
endfunction

let &cpoptions = s:cpo
unlet s:cpo
