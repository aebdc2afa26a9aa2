" :MieBlame. Its tab page shows the progress, and then the report below the changes.

let s:cpo = &cpoptions
set cpoptions&vim

let s:waiting = 'Finding the pass at fault: %s; q cancels'

function! mie#blame#Start() abort
  let search = {'origin': mie#panes#Origin(), 'buffer': -1}
  try
    let search.token = mie#request#Start('mie/blame', function('s:Progress', [search]), function('s:Finish', [search]))
  catch /^mie: /
    return mie#message#Error([v:exception[5:]])
  endtry
  tabnew
  call mie#panes#MakeScratch('MieBlame', [printf(s:waiting, 'starting')], search.origin)
  setlocal wrap linebreak breakindent breakindentopt=shift:2 nonumber norelativenumber nospell
  let [search.buffer, b:mie_search] = [bufnr(''), search]
  nmap <buffer> <C-C> q
  autocmd BufWipeout <buffer> call mie#request#Cancel(getbufvar(+expand('<abuf>'), 'mie_search').token)
endfunction

function! s:Progress(search, value) abort
  if has_key(a:value, 'message') && !has_key(a:search, 'report')
    call s:Write(a:search, [printf(s:waiting, a:value.message)])
  endif
endfunction

" `problem` is empty if there is an answer.
function! s:Finish(search, answer, problem) abort
  if !bufexists(a:search.buffer)
    return
  endif
  let problem = empty(a:problem) ? 'mie-lsp cannot read this buffer' : a:problem
  call extend(a:search, empty(a:answer) ? {'report': [{'kind': 'error', 'text': problem}]} : a:answer)
  call s:Write(a:search, map(copy(a:search.report), 'v:val.text'))
  if bufnr('') == a:search.buffer && mode() ==# 'n'
    call s:Lay(a:search)
  else
    " The user has gone on with something else, which new windows would disturb.
    execute 'autocmd WinEnter,CursorMoved <buffer=' . a:search.buffer . '> ++once call s:LaySoon(b:mie_search)'
    call mie#message#Tell('MieBlame is done: ' . a:search.report[0].text)
  endif
endfunction

function! s:Write(search, lines) abort
  if bufexists(a:search.buffer)
    call setbufvar(a:search.buffer, '&modifiable', 1)
    call setbufline(a:search.buffer, 1, a:lines)
    call setbufvar(a:search.buffer, '&modifiable', 0)
  endif
endfunction

" A window cannot be split while it is being entered.
function! s:LaySoon(search) abort
  call timer_start(0, {-> bufnr('') == a:search.buffer ? s:Lay(a:search) : 0})
endfunction

function! s:Lay(search) abort
  if has_key(a:search, 'is_laid')
    return
  endif
  let a:search.is_laid = 1
  let &l:statusline = 'Enter debugs a run, or opens a dump''s changes; q closes'
  nnoremap <buffer> <silent> <CR> :<C-U>call <SID>Open(b:mie_search.report[line('.') - 1])<CR>
  syntax match ErrorMsg /^culprit\ze:/
  syntax match WarningMsg /^suspect\ze:\|^not run\ze:/
  if !empty(get(a:search, 'changes'))
    let rows = 0
    for entry in a:search.report
      let rows += strdisplaywidth(entry.text) / (&columns - 10) + 1
    endfor
    let report = win_getid()
    topleft new
    call win_execute(report, 'resize ' . min([rows, &lines / 3]) . ' | setlocal winfixheight')
    call mie#panes#Show(a:search.changes, a:search.origin)
  endif
  redraw
endfunction

function! s:Open(entry) abort
  if get(a:entry, 'line', v:null) is v:null || !mie#panes#GoToLog(a:entry.line)
    return
  elseif a:entry.kind ==# 'run'
    call s:Debug(a:entry.run)
  elseif a:entry.kind !=# 'error'
    call mie#changes#ShowAt(line('.'))
  endif
endfunction

" Without nvim-dap, a trace shows each op with its values.
function! s:Debug(run) abort
  if !(has('nvim') && luaeval('require("mie.dap").debug(_A)', a:run))
    redraw
    call mie#run#Words([a:run.function] + a:run.arguments + ['--trace', '--effects'])
  endif
endfunction

let &cpoptions = s:cpo
unlet s:cpo
