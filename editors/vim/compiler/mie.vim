if exists('current_compiler')
  finish
endif
let current_compiler = 'mie'

let s:cpo = &cpoptions
set cpoptions&vim

CompilerSet makeprg=mie-lsp\ check\ --format\ concise\ $*\ %:p:S
CompilerSet errorformat=
      \%f:%l:%c:\ %trror:\ %m,
      \%f:%l:%c:\ %tarning:\ %m,
      \%f:%l:%c:\ %tnfo:\ %m,
      \%f:%l:%c:\ %tint:\ %m

augroup mie_quickfix
  autocmd!
  autocmd QuickFixCmdPost make call mie#quickfix#ConvertColumns(0)
  autocmd QuickFixCmdPost lmake call mie#quickfix#ConvertColumns(1)
augroup END

let &cpoptions = s:cpo
unlet s:cpo
