; `tree-sitter tags` allows no helper captures, so each predicate tests the whole op's text.

((custom_operation name: (custom_name) . (symbol) @name) @definition.function
  (#match? @definition.function "^func\\.func\\s"))

((custom_operation name: (custom_name) . (symbol) @name) @definition.class
  (#match? @definition.class "^ivy\\.class\\s"))

((custom_operation name: (custom_name) . (symbol) @name) @definition.field
  (#match? @definition.field "^([^=]*=\\s*)?ivy\\.object-var\\s"))

((custom_operation name: (custom_name) . (word) @name) @definition.method
  (#match? @definition.method "^ivy\\.(msgh\\.object|method|object\\.func)\\s"))

((custom_operation name: (custom_name) . (word) @name) @definition.property
  (#match? @definition.property "^ivy\\.object[-.]prop\\s"))

((custom_operation name: (custom_name) . (symbol) @name) @reference.call
  (#match? @reference.call "^([^=]*=\\s*)?func\\.call\\s"))

((custom_operation name: (custom_name) . (symbol) @name) @reference.class
  (#match? @reference.class "^([^=]*=\\s*)?ivy\\.(global-ref|pool\\.ident)\\s"))
