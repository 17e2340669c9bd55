(function_signature name: (_) @name) @definition.function
(abstract_class_declaration name: (_) @name) @definition.class
(interface_declaration name: (_) @name) @definition.interface
(type_alias_declaration name: (_) @name) @definition.type
(enum_declaration name: (_) @name) @definition.enum
(enum_body name: (_) @name @definition.constant)
(enum_assignment name: (_) @name) @definition.constant
(internal_module name: (_) @name) @definition.module
(module name: (_) @name) @definition.module
(internal_module
  body: (_ (_ (variable_declarator name: (identifier) @name) @definition.variable)))
(ambient_declaration (_ (variable_declarator name: (identifier) @name) @definition.variable))
(public_field_definition name: (_) @name) @definition.field
(public_field_definition "static" @static)
(class_body (method_signature "static" @static))
(required_parameter
  [(accessibility_modifier) (override_modifier) "readonly"]
  pattern: (identifier) @name) @definition.bound
(optional_parameter
  [(accessibility_modifier) (override_modifier) "readonly"]
  pattern: (identifier) @name) @definition.bound
(abstract_method_signature name: (_) @name) @definition.method
(class_body (method_signature name: (_) @name) @definition.method)
(interface_body (method_signature name: (_) @name) @definition.method)
(interface_body
  (property_signature name: (_) @name type: (type_annotation (function_type))) @definition.method)
(type_alias_declaration value: (object_type (method_signature name: (_) @name) @definition.method))

(ambient_declaration) @wrapper
(class_body (decorator) @attribute)
(call_expression function: (non_null_expression) @invoked)

[
  (abstract_class_declaration)
  (interface_declaration)
  (type_alias_declaration)
  (function_signature)
  (method_signature)
  (abstract_method_signature)
  (call_signature)
  (construct_signature)
  (function_type)
] @scope
(type_identifier) @reference
(nested_type_identifier module: (identifier) @reference)
(type_query (identifier) @reference)
((call_expression function: (identifier) @_test arguments: (arguments . (identifier))) @narrowing
  (#match? @_test "^is[A-Z_]"))
