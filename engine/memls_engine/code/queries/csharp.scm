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
(base_list . (identifier) @base)
(parameter name: (_) @local) @binding
(parameter type: (identifier) @type)
(variable_declaration (variable_declarator name: (_) @local)) @binding
(variable_declaration type: (identifier) @type)
(variable_declaration
  type: (implicit_type)
  (variable_declarator (object_creation_expression type: (identifier) @type)))
(foreach_statement left: (identifier) @local)
(implicit_parameter) @local
