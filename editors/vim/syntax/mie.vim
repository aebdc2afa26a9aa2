" Syntax highlighting for Mie. Of two items that start at one place, the later wins.

if exists('b:current_syntax')
  finish
endif

let s:cpo = &cpoptions
set cpoptions&vim

syntax case match
" Only a continuation makes a line depend on the one before.
syntax sync minlines=20 maxlines=20 linebreaks=1

function! s:Match(group, pattern, ...) abort
  execute 'syntax match' a:group '/' . a:pattern . '/' join(a:000)
endfunction

let s:name = g:mie#pattern#name
let s:dotted_name = g:mie#pattern#dotted_name
let s:local_name = g:mie#pattern#local_name
let s:blank = g:mie#pattern#blank
let s:word_end = '\%([A-Za-z0-9_]\|->\@!\|\.[A-Za-z_]\)\@!'

" Tokens

syntax cluster mieTokens contains=mieOperator,mieDelimiter,mieUnspecifiedKeyword,
      \mieInstructionFlag,mieBuiltinType,mieInteger,mieFloat,mieRegister,mieMachineRegister,
      \mieBlockIdentifier,mieIdentifier,mieDialectType,mieDialectAttribute,mieString,mieComment,
      \mieDictionary

syntax match mieOperator /->\|[=*+?<>]/
syntax match mieDelimiter /[][(){},:]/

call s:Match('mieUnspecifiedKeyword', s:name)
" The key of a message, as in `lt:%limit`, is no predicate.
call s:Match('mieInstructionFlag', '\%(eq\|ne\|[su]\=[lg][te]\)' . s:word_end . '\%(\s*:\)\@!')
call s:Match('mieBuiltinType', '\%([if]\d\+\|index\|str\|ptr\|memref\|void\)' . s:word_end)

syntax match mieInteger /-\=\%(0[xX]\x\+\|\d\+\)/
syntax match mieFloat /-\=\d\+\%(\.\d*\%([eE][+-]\=\d\+\)\=\|[eE][+-]\=\d\+\)/
call s:Match('mieFloat', '-\=\%(inf\|nan\|INF\|NaN\)' . s:word_end)

call s:Match('mieRegister', '%' . s:local_name)
call s:Match('mieMachineRegister', '\$' . s:local_name)
call s:Match('mieBlockIdentifier', '\^' . s:local_name)
call s:Match('mieIdentifier', '@' . s:local_name)
call s:Match('mieDialectType', '!' . s:name)
call s:Match('mieDialectAttribute', '#' . s:name)

syntax region mieString start=/"/ skip=/\\./ end=/"/ end=/$/
syntax match mieComment /;.*/ contains=mieTodo,@Spell
syntax keyword mieTodo TODO FIXME XXX contained

" A `{` that is last on its line opens a region instead.
execute 'syntax region mieDictionary matchgroup=mieDelimiter'
      \ 'start=/{\%(' . s:blank . '*\%(;\|$\)\)\@!/ end=/}/ end=/$/'
      \ 'contains=@mieTokens,mieAttributeName,mieDictionaryContinuation'
call s:Match('mieAttributeName', s:name . '\ze' . s:blank . '*=', 'contained')
call s:Match('mieDictionaryContinuation', '\\' . s:blank . '*\n', 'contained')

" The start of a line: a label, results, an op name

let s:gap = '\%(' . s:blank . '\|\\' . s:blank . '*\n\)*'
let s:register = '[%$]' . s:local_name . s:gap
let s:results = s:register . '\%(,' . s:gap . s:register . '\)*=' . s:gap
let s:head = s:gap . '\%(' . s:results . '\)\=[~+*]\=' . s:dotted_name

syntax cluster mieHeadTokens contains=mieRegister,mieMachineRegister,mieOperator,mieDelimiter,
      \mieHeadContinuation,mieCustomOperation,mieGenericOperation,mieGraphOperation,mieInstruction

call s:Match('mieHead', '^' . s:head, 'contains=@mieHeadTokens')
call s:Match('mieHeadAfterLabel', s:head, 'contained contains=@mieHeadTokens')
call s:Match('mieHeadContinuation', '\\', 'contained')
call s:Match('mieCustomOperation', s:dotted_name, 'contained')
call s:Match('mieGenericOperation', '\~' . s:dotted_name, 'contained')
call s:Match('mieGraphOperation', '+' . s:dotted_name, 'contained')
call s:Match('mieInstruction', '\*' . s:dotted_name, 'contained')

call s:Match('mieLabelIndent', '^' . s:blank . '*\ze\^', 'nextgroup=mieBlockLabel')
call s:Match('mieBlockLabel', '\^' . s:local_name,
      \ 'contained skipwhite nextgroup=mieParameters,mieLabelColon,mieHeadAfterLabel')
syntax region mieParameters matchgroup=mieDelimiter start=/(/ end=/)/ end=/$/ contained
      \ contains=@mieTokens,mieNestedParentheses skipwhite nextgroup=mieLabelColon
syntax region mieNestedParentheses matchgroup=mieDelimiter start=/(/ end=/)/ end=/$/ contained
      \ contains=@mieTokens,mieNestedParentheses
syntax match mieLabelColon /:/ contained nextgroup=mieHeadAfterLabel

" What starts a continued line is neither a label nor an op name.
call s:Match('mieContinuation', '\\' . s:blank . '*$', 'skipnl skipwhite nextgroup=@mieTokens')

" Pass logs. Regions are not followed here, so a clause is told from chatter by its indentation.

if mie#log#IsLog()
  let s:statement = '[%$^][A-Za-z0-9_.-]\|[~+*][A-Za-z_]\|[;}]\|\%(' . s:dotted_name . '\)\@>:\@!'
  let s:clause = '[ \t]\+[A-Za-z_].*{\s*\%(;.*\)\=$'
  call s:Match('mieChatter', '^\%(' . s:clause . '\)\@!\%(\s*\)\@>\%(' . s:statement . '\)\@!.\+')
  call s:Match('mieBanner', escape(g:mie#log#banner, '/'))
endif

highlight default link mieBanner Title
highlight default link mieCustomOperation Statement
highlight default link mieGenericOperation Macro
highlight default link mieGraphOperation Special
highlight default link mieInstruction Special
highlight default link mieRegister Identifier
highlight default link mieMachineRegister Constant
highlight default link mieIdentifier Constant
highlight default link mieBlockLabel Label
highlight default link mieBlockIdentifier Tag
highlight default link mieBuiltinType Type
highlight default link mieDialectType Structure
highlight default link mieDialectAttribute PreProc
highlight default link mieAttributeName Identifier
highlight default link mieInstructionFlag Operator
highlight default link mieUnspecifiedKeyword Keyword
highlight default link mieString String
highlight default link mieInteger Number
highlight default link mieFloat Float
highlight default link mieComment Comment
highlight default link mieTodo Todo
highlight default link mieContinuation Special
highlight default link mieHeadContinuation mieContinuation
highlight default link mieDictionaryContinuation mieContinuation
highlight default link mieLabelColon mieDelimiter

let b:current_syntax = 'mie'

let &cpoptions = s:cpo
unlet s:cpo
