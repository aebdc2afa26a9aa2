" The window of :MieGraph.

if exists('b:current_syntax')
  finish
endif
let b:current_syntax = 'mieoutline'

syntax match mieOutlineLine /^\s*\d\+\|\%(\^\S\+\)\@<=:\d\+/
syntax match mieOutlineBlock /\^[^ ,:]\+/
syntax match mieOutlineSymbol /@[[:alnum:]_.-]\+/
syntax match mieOutlineLoop /\%(^\s*\d\+\s\+\)\@<=\%(irreducible \)\=loop\ze \|(back)/
syntax match mieOutlineExit /(exit)\|(side entry)\|exits to/

highlight default link mieOutlineLine LineNr
highlight default link mieOutlineBlock Identifier
highlight default link mieOutlineSymbol Function
highlight default link mieOutlineLoop Repeat
highlight default link mieOutlineExit Special
