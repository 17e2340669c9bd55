; Shared with C++.

(function_definition
  declarator: [
    (function_declarator)
    (_ (function_declarator))
    (pointer_declarator (_ [(function_declarator) (pointer_declarator) (parenthesized_declarator)]))
    (array_declarator (parenthesized_declarator))
  ] @name) @definition.function
; `TEST(Pool, Grows) {}` is named by the macro with its arguments.
((function_definition
  !type
  declarator: (function_declarator declarator: (identifier) @_macro)
  .
  body: (_) @name.end)
  (#match? @_macro "^[A-Z][A-Z0-9_]+$"))
(declaration
  declarator: [
    (function_declarator declarator: (identifier) @name)
    (pointer_declarator (function_declarator declarator: (identifier) @name))
    (function_declarator
      (parenthesized_declarator (pointer_declarator (function_declarator (identifier) @name))))
  ]) @definition.prototype
(declaration
  declarator: (init_declarator
    declarator: [
      (identifier) @name
      (pointer_declarator declarator: (identifier) @name)
      (array_declarator declarator: (identifier) @name)
    ]) @definition.variable) @wrapper
(declaration
  declarator: [
    (identifier) @name
    (pointer_declarator declarator: (identifier) @name)
    (array_declarator declarator: (identifier) @name)
  ] @definition.variable) @wrapper
(struct_specifier name: (_) @name body: (_)) @definition.struct
(union_specifier name: (_) @name body: (_)) @definition.struct
(enum_specifier name: (_) @name body: (_)) @definition.enum
(enumerator name: (_) @name) @definition.constant
(type_definition
  declarator: [
    (type_identifier) @name
    (pointer_declarator declarator: (type_identifier) @name)
    (function_declarator
      declarator: (parenthesized_declarator (pointer_declarator declarator: (_) @name)))
  ]) @definition.type
(preproc_def name: (_) @name value: (_)) @definition.macro
(preproc_function_def name: (_) @name) @definition.macro
(comment) @comment

(call_expression function: [(identifier) (field_expression)] @call)
(parameter_declaration
  declarator: [(identifier) @local (_ (identifier) @local)]) @binding
(parameter_declaration type: (type_identifier) @type)
(declaration
  declarator: [
    (identifier) @local
    (pointer_declarator declarator: (identifier) @local)
    (init_declarator declarator: [(identifier) @local (_ (identifier) @local)])
  ]) @binding
(declaration type: (type_identifier) @type)
(parenthesized_declarator (pointer_declarator declarator: (identifier) @local))
