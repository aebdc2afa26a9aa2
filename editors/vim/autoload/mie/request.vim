" Long requests about the current buffer, which report their progress and can be cancelled.

let s:cpo = &cpoptions
set cpoptions&vim

" By their tokens.
let s:waiting = {}
let s:count = 0

" `OnDone` gets the result, and a problem or ''. It gives the token, or throws 'mie: ' and the reason.
function! mie#request#Start(method, OnProgress, OnDone) abort
  let s:count += 1
  let token = 'mie-request-' . s:count
  let request = {'OnProgress': a:OnProgress, 'OnDone': a:OnDone}
  if has('nvim-0.11')
    if !luaeval('require("mie.request").start(_A[1], _A[2])', [a:method, token])
      throw 'mie: the language server is not attached to this buffer; see :checkhealth mie'
    endif
  elseif mie#server#IsSupported()
    let [request.job, request.id] = mie#server#Send(a:method, {'workDoneToken': token},
          \ {_, reply -> mie#request#Done(token, reply)})
  else
    throw 'mie: this needs Vim 8.2.4780 or Neovim 0.11'
  endif
  let s:waiting[token] = request
  return token
endfunction

function! mie#request#Cancel(token) abort
  if !has_key(s:waiting, a:token)
    return
  endif
  let request = remove(s:waiting, a:token)
  if has('nvim')
    call luaeval('require("mie.request").cancel(_A)', a:token)
  elseif job_status(request.job) ==# 'run'
    call ch_sendexpr(request.job, {'method': '$/cancelRequest', 'params': {'id': request.id}})
  endif
endfunction

function! mie#request#Progress(token, value) abort
  if has_key(s:waiting, a:token)
    call s:waiting[a:token].OnProgress(a:value)
  endif
endfunction

function! mie#request#Done(token, reply) abort
  if has_key(s:waiting, a:token)
    let request = remove(s:waiting, a:token)
    call request.OnDone(get(a:reply, 'result', v:null), get(a:reply, 'error', {'message': ''}).message)
  endif
endfunction

" For a job that has ended.
function! mie#request#Abandon(job) abort
  for token in keys(filter(copy(s:waiting), 'v:val.job is a:job'))
    call mie#request#Done(token, {'error': {'message': 'mie-lsp has stopped'}})
  endfor
endfunction

let &cpoptions = s:cpo
unlet s:cpo
