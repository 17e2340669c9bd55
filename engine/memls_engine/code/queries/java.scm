(class_declaration name: (_) @name) @definition.class
(record_declaration name: (_) @name) @definition.class
(interface_declaration name: (_) @name) @definition.interface
(annotation_type_declaration name: (_) @name) @definition.interface
(enum_declaration name: (_) @name) @definition.enum
(enum_constant name: (_) @name) @definition.constant
(record_declaration parameters: (_ (formal_parameter name: (_) @name) @definition.bound))
(method_declaration name: (_) @name) @definition.method
(constructor_declaration name: (_) @name) @definition.method
(field_declaration declarator: (variable_declarator name: (_) @name) @definition.field) @wrapper
(constant_declaration declarator: (variable_declarator name: (_) @name) @definition.constant) @wrapper
(lambda_expression) @function
(object_creation_expression (class_body) @function @anonymous)
[(line_comment) (block_comment)] @comment

(method_invocation) @call
(object_creation_expression type: [(type_identifier) @call (generic_type (type_identifier) @call)])
(superclass [(type_identifier) @base (scoped_type_identifier) @base (generic_type . (_) @base)])
(super_interfaces
  (type_list [(type_identifier) @base (scoped_type_identifier) @base (generic_type . (_) @base)]))
(extends_interfaces
  (type_list [(type_identifier) @base (scoped_type_identifier) @base (generic_type . (_) @base)]))
(object_creation_expression
  type: [(type_identifier) @base (scoped_type_identifier) @base (generic_type . (_) @base)]
  (class_body))
(formal_parameter name: (_) @local) @binding
(formal_parameter type: [(type_identifier) @type (generic_type (type_identifier) @type)])
(local_variable_declaration declarator: (variable_declarator name: (_) @local)) @binding
(local_variable_declaration type: [(type_identifier) @type (generic_type (type_identifier) @type)])
(field_declaration declarator: (variable_declarator name: (_) @local)) @binding
(field_declaration type: [(type_identifier) @type (generic_type (type_identifier) @type)])
(catch_formal_parameter name: (_) @local)
(resource name: (_) @local)
(instanceof_expression name: (_) @local)
(spread_parameter (variable_declarator name: (_) @local))
(enhanced_for_statement name: (_) @local)
(lambda_expression parameters: [(identifier) @local (inferred_parameters (identifier) @local)])
