; Captures have no kind suffix (`@local.definition.var`): `tree-sitter tags` rejects one.

(source_file) @local.scope
(region) @local.scope

; Registers that a header introduces belong to the region after it. An op with results is no
; scope, since its results must stay visible after it.
(custom_operation !results (region)) @local.scope
(clause) @local.scope

(result_list (register) @local.definition)
(parameter_list (register) @local.definition)
(label name: (block_name) @local.definition)

; `(%a: i32)`, `(%a = %init)` and `(key:%a)` in a header
(custom_operation (parentheses (register) @local.definition . [":" "="]) (region))
(custom_operation (parentheses ":" . (register) @local.definition) (region))
(clause (parentheses (register) @local.definition . [":" "="]))

; `%i = %lb`, `%x in %items` and `key:%a` in a header
(custom_operation (register) @local.definition . "=" (region))
(custom_operation name: (custom_name) . (register) @local.definition . (word) . (register) (region))
(custom_operation (word) . ":" . (register) @local.definition (region))

(register) @local.reference
(successor name: (block_name) @local.reference)
