(function_declaration name: (_) @name) @definition.function
(method_declaration
  receiver: (parameter_list
    (parameter_declaration
      type: [
        (type_identifier) @qualifier
        (generic_type type: (_) @qualifier)
        (pointer_type [(type_identifier) @qualifier (generic_type type: (_) @qualifier)])
      ]))
  name: (_) @name) @definition.method
(method_elem name: (_) @name) @definition.method
(type_spec name: (_) @name) @definition.type
(type_alias name: (_) @name) @definition.type
(type_spec type: (struct_type)) @definition.struct
(type_spec type: (interface_type)) @definition.interface
(const_spec (identifier) @name) @definition.constant
(var_spec (identifier) @name) @definition.variable
([(const_spec (identifier) @blank) (var_spec (identifier) @blank)] (#eq? @blank "_"))
[(type_declaration) (const_declaration) (var_declaration)] @wrapper
(func_literal) @function
(comment) @comment

(call_expression function: [(identifier) (selector_expression)] @call.free)
(parameter_declaration (identifier) @local) @binding
(parameter_declaration
  type: [
    (type_identifier) @type
    (generic_type type: (_) @type)
    (pointer_type [(type_identifier) @type (generic_type type: (_) @type)])
  ]) @binding
(var_spec (identifier) @local type: (type_identifier)? @type) @binding
(short_var_declaration left: (expression_list (identifier) @local))
(short_var_declaration
  left: (expression_list . (identifier) .)
  right: (expression_list
    [
      (composite_literal type: (type_identifier) @type)
      (unary_expression operand: (composite_literal type: (type_identifier) @type))
    ])) @binding
(variadic_parameter_declaration name: (_) @local)
(type_switch_statement alias: (expression_list (identifier) @local))
(receive_statement left: (expression_list (identifier) @local))
(range_clause left: (expression_list (identifier) @local))
