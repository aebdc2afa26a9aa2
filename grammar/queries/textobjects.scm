; The grammar knows no op, so a function is known by its name, or by the symbol in its header.

([
  (custom_operation
    name: (_) @_name
    (region "{" . (_)* @function.inner . "}"))
  (generic_operation
    name: (_) @_name
    (region_list (region "{" . (_)* @function.inner . "}")))
] @function.outer
  (#match? @_name "([.]func|^.?ivy[.](init-text|msgh[.]object|method|object[-.]prop|lambda|lambda[.]body))$"))

; A declaration's `{}` is a dictionary to the grammar.
((custom_operation
  name: (_) @_name
  (dictionary) @_body .) @function.outer
  (#match? @_name "[.]func$")
  (#eq? @_body "{}"))

((custom_operation
  name: (_) @_name
  (symbol)
  (region "{" . (_)* @function.inner . "}")) @function.outer
  (#not-match? @_name "[.](func|module|class)$"))

((custom_operation
  name: (_) @_name
  (region "{" . (_)* @class.inner . "}")) @class.outer
  (#match? @_name "[.](module|class)$"))

; A block has no node of its own: it is a label and the statements up to the next.
((label) @block.outer
  .
  [(operation) (clause) (invalid_line) (comment)]* @block.outer @block.inner)

(operation) @statement.outer

(comment) @comment.inner

(comment)+ @comment.outer
