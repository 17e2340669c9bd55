(class_specifier name: (_) @name body: (_)) @definition.class
(namespace_definition name: (_) @name) @definition.module
(alias_declaration name: (_) @name) @definition.type
(field_declaration
  declarator: [
    (function_declarator declarator: [(field_identifier) (operator_name)] @name)
    (_ (function_declarator declarator: [(field_identifier) (operator_name)] @name))
  ]) @definition.method
([
  (function_definition declarator: [(operator_cast) (qualified_identifier)] @name)
  (declaration declarator: (operator_cast) @name)
] @definition.function
  (#match? @name "\\boperator\\b"))
(class_specifier
  body: (_
    (field_declaration
      declarator: [
        (field_identifier) @name
        (pointer_declarator declarator: (field_identifier) @name)
        (reference_declarator (field_identifier) @name)
        (array_declarator declarator: (field_identifier) @name)
      ]) @definition.field))
(template_declaration) @wrapper
(lambda_expression) @function

(call_expression function: (qualified_identifier) @call)
(new_expression type: (type_identifier) @call)
(base_class_clause [(type_identifier) (qualified_identifier) (template_type)] @base)
(for_range_loop declarator: [(identifier) @local (_ (identifier) @local)])
(structured_binding_declarator (identifier) @local)
(optional_parameter_declaration declarator: [(identifier) @local (_ (identifier) @local)])
(using_declaration) @import
