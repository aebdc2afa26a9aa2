if exists('b:did_ftplugin')
  finish
endif
let b:did_ftplugin = 1

let s:cpo = &cpoptions
set cpoptions&vim

setlocal comments=:; commentstring=;\ %s
setlocal formatoptions-=t formatoptions+=cql
" A name is one word, sigil included. 94 is `^`, which would mean "not" here.
setlocal iskeyword=@,48-57,_,-,.,%,$,94,@-@,!,#

command! -buffer -bar -bang -nargs=? MieGraph call mie#graph#Open(<q-args>, <q-mods>, <bang>0)

let b:undo_ftplugin = 'setlocal comments< commentstring< formatoptions< iskeyword<'
      \ . ' | silent! delcommand MieGraph'

command! -buffer -bar MieReferences call mie#references#List()
command! -buffer -bar MieSources call mie#references#Tree('incoming')
command! -buffer -bar MieUses call mie#references#Tree('outgoing')
let b:undo_ftplugin .= ' | silent! delcommand MieReferences | silent! delcommand MieSources'
      \ . ' | silent! delcommand MieUses'

command! -buffer -nargs=* MieRun call mie#run#Function(<q-args>)
let b:undo_ftplugin .= ' | silent! delcommand MieRun'

command! -buffer -bar -nargs=? -complete=file MieTest call mie#test#Run(<q-args>)
let b:undo_ftplugin .= ' | silent! delcommand MieTest'

command! -buffer -bar -nargs=? -complete=custom,mie#output#Complete MieOutput call mie#output#Open(<q-args>, <q-mods>)
let b:undo_ftplugin .= ' | silent! delcommand MieOutput'

command! -buffer -nargs=* MieExplain call mie#explain#Show(<q-args>)
let b:undo_ftplugin .= ' | silent! delcommand MieExplain'

command! -buffer -bar -nargs=? -complete=file MieDiff call mie#changes#Diff(<q-args>)
command! -buffer -bar MieBlame call mie#blame#Start()
command! -buffer -bar -count=1 MieNextDump call mie#changes#Jump('next', <count>)
command! -buffer -bar -count=1 MiePreviousDump call mie#changes#Jump('previous', <count>)
let b:undo_ftplugin .= ' | silent! delcommand MieDiff | silent! delcommand MieNextDump'
      \ . ' | silent! delcommand MiePreviousDump | silent! delcommand MieBlame'

" Neovim's client takes over `K`, `CTRL-]` and completion only where these options are not set.
if !(has('nvim-0.11') && get(g:, 'mie_lsp', 1) && executable('mie-lsp'))
  setlocal keywordprg=:MieExplain
  let b:undo_ftplugin .= ' | setlocal keywordprg<'
  if mie#server#IsSupported()
    setlocal tagfunc=mie#definition#Tags omnifunc=mie#completion#Omni
    let b:undo_ftplugin .= ' | setlocal tagfunc< omnifunc<'
  endif
  if exists('g:loaded_ale')
    setlocal omnifunc=mie#ale#Complete
    let b:undo_ftplugin .= ' | setlocal omnifunc<'
  endif
endif

if exists('g:loaded_ale')
  call mie#ale#EnableFixer()
endif

call mie#mappings#Define()

if has('nvim-0.11') && luaeval('require("mie.treesitter").start()')
  let b:undo_ftplugin .= ' | call v:lua.vim.treesitter.stop()'
  " The grammar has no node for a dump.
  call mie#fold#Enable(mie#log#IsLog() ? 'mie#fold#Level(v:lnum)' : 'v:lua.vim.treesitter.foldexpr()')
elseif has('folding')
  call mie#fold#Enable('mie#fold#Level(v:lnum)')
endif

let &cpoptions = s:cpo
unlet s:cpo
