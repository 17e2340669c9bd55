(function_item name: (_) @name) @definition.function
(function_signature_item name: (_) @name) @definition.function
(struct_item name: (_) @name) @definition.struct
(union_item name: (_) @name) @definition.struct
(enum_item name: (_) @name) @definition.enum
(enum_variant name: (_) @name) @definition.constant
(trait_item name: (_) @name) @definition.trait
(type_item name: (_) @name) @definition.type
(mod_item name: (_) @name body: (_)) @definition.module
(const_item name: (_) @name) @definition.constant
(static_item name: (_) @name) @definition.variable
(macro_definition name: (_) @name) @definition.macro
(impl_item type: (_) @name @label.detail) @definition.extension
(impl_item trait: (_) @label)
((const_item name: (_) @blank value: (_) @_value) (#eq? @blank "_") (#not-match? @_value "^[{]"))
(attribute_item) @attribute
(closure_expression) @function
[(line_comment) (block_comment)] @comment

(call_expression function: [(identifier) (field_expression) (scoped_identifier)] @call.free)
(call_expression function: (generic_function function: (_) @call.free))
(parameter pattern: (identifier) @local) @binding
(parameter type: [(type_identifier) @type (reference_type type: (type_identifier) @type)]) @binding
(let_declaration pattern: (identifier) @local) @binding
(let_declaration pattern: (identifier) type: (type_identifier) @type)
(let_declaration pattern: (identifier) !type value: (struct_expression name: (type_identifier) @type))
(_pattern/identifier) @local
(field_pattern name: (shorthand_field_identifier) @local)
(use_declaration) @import

(macro_invocation (token_tree) @macro.arguments)
; The standard macros whose arguments are expressions.
((macro_invocation macro: (identifier) @macro.plain)
  (#any-of? @macro.plain
    "assert" "assert_eq" "assert_ne" "debug_assert" "debug_assert_eq" "debug_assert_ne"
    "dbg" "eprint" "eprintln" "format" "format_args" "panic" "print" "println"
    "todo" "unimplemented" "unreachable" "vec" "write" "writeln"))
