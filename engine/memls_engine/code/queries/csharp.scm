(namespace_declaration name: (_) @label) @definition.section
(class_declaration name: (_) @name) @definition.class
(record_declaration name: (_) @name) @definition.class
(struct_declaration name: (_) @name) @definition.struct
(interface_declaration name: (_) @name) @definition.interface
(enum_declaration name: (_) @name) @definition.enum
(enum_member_declaration name: (_) @name) @definition.constant
(record_declaration (parameter_list (parameter name: (_) @name) @definition.bound))
(delegate_declaration name: (_) @name) @definition.type
(method_declaration name: (_) @name) @definition.method
(constructor_declaration name: (_) @name) @definition.method
(destructor_declaration "~" @name parameters: (_) @name.end) @definition.method
(operator_declaration "operator" @name parameters: (_) @name.end) @definition.method
(conversion_operator_declaration "operator" @name parameters: (_) @name.end) @definition.method
(indexer_declaration "this" @name) @definition.method
(event_declaration name: (_) @name) @definition.field
(explicit_interface_specifier (_) @label) @hidden
[
  (class_declaration (type_parameter_list) @label.after)
  (record_declaration (type_parameter_list) @label.after)
  (struct_declaration (type_parameter_list) @label.after)
  (interface_declaration (type_parameter_list) @label.after)
  (delegate_declaration (type_parameter_list) @label.after)
]
(local_function_statement name: (_) @name) @definition.function
(property_declaration name: (_) @name) @definition.field
(field_declaration
  (variable_declaration (variable_declarator name: (_) @name) @definition.field) @wrapper) @wrapper
(event_field_declaration
  (variable_declaration (variable_declarator name: (_) @name) @definition.field) @wrapper) @wrapper
[(lambda_expression) (accessor_declaration)] @function
[(comment) (documentation_comment)] @comment

(invocation_expression function: [(identifier) (member_access_expression)] @call)
(invocation_expression function: (generic_name (identifier) @call))
(object_creation_expression type: [(identifier) @call (generic_name (identifier) @call)])
(base_list [(identifier) (generic_name) (qualified_name)] @base)
(primary_constructor_base_type type: (_) @base)
(parameter name: (_) @local) @binding
(parameter type: (identifier) @type)
(variable_declaration (variable_declarator name: (_) @local)) @binding
(variable_declaration type: (identifier) @type)
(variable_declaration
  type: (implicit_type)
  (variable_declarator (object_creation_expression type: (identifier) @type)))
(foreach_statement left: (identifier) @local)
(catch_declaration name: (_) @local)
(declaration_pattern name: (_) @local)
(declaration_expression name: (_) @local)
(parenthesized_variable_designation name: (_) @local)
(implicit_parameter) @local
