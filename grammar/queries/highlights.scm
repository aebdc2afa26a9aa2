; Of two patterns that capture one node, the later wins.

; Op names: a capture for each kind
(custom_name) @function.call
(generic_name) @function.macro
(graph_name) @function.method
(instruction_name) @function.builtin

; Names with a sigil
(register) @variable
(machine_register) @variable.builtin
(symbol) @string.special.symbol
(successor name: (block_name) @label.reference)
(label name: (block_name) @label)

; Types and attributes
(builtin_type) @type.builtin
(dialect_type) @type
(dialect_attribute) @attribute

; The grammar knows no op, so any bare word counts as a keyword of its op's form.
[(word) (name)] @keyword

((word) @keyword.operator
  (#any-of? @keyword.operator
    "eq" "ne" "lt" "le" "gt" "ge" "slt" "sle" "sgt" "sge" "ult" "ule" "ugt" "uge"))

; The key of a message, as in `lt:%limit`, is no predicate.
(custom_operation (word) @keyword . ":")
(parentheses (word) @keyword . ":")

(dictionary [(word) (name) (builtin_type)] @property . "=")

; Literals
(integer) @number
(float) @number.float
[(string) (unclosed_string)] @string
(comment) @comment

; Pass logs. Chatter stays plain.
(banner) @markup.heading

; Punctuation
; A lone `-` is left out, since the same node ends a name such as `%a-`.
["=" "->" "*" "+" "?" "<" ">"] @operator
["," ":"] @punctuation.delimiter
["(" ")" "[" "]" "{" "}"] @punctuation.bracket
(continuation) @punctuation.special
