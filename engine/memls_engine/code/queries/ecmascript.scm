; What JavaScript and TypeScript share.

(function_declaration name: (_) @name) @definition.function
(generator_function_declaration name: (_) @name) @definition.function
(class_declaration name: (_) @name) @definition.class
(class_body (method_definition name: (_) @name) @definition.method)
(class_body (method_definition "static" @static))
(export_statement
  "default" @name
  value: [(arrow_function) (function_expression) (generator_function)]) @definition.function
(export_statement "default" @name value: (class)) @definition.class

(program (_ (variable_declarator name: (identifier) @name) @definition.variable))
(export_statement (_ (variable_declarator name: (identifier) @name) @definition.variable))
(program (_ (variable_declarator name: [(object_pattern) (array_pattern)] @name) @definition.bound))
(export_statement
  (_ (variable_declarator name: [(object_pattern) (array_pattern)] @name) @definition.bound))
(variable_declarator
  name: (identifier) @name
  value: [(arrow_function) (function_expression) (generator_function)]) @definition.function
(variable_declarator name: (identifier) @name value: (class)) @definition.class

; `const fs = require("fs")` is an import, and no symbol.
((variable_declarator
  value: [
    (call_expression function: (identifier) @_callee)
    (member_expression object: (call_expression function: (identifier) @_callee))
  ]) @definition.import
  (#eq? @_callee "require"))
(variable_declarator
  name: (object_pattern)
  value: (await_expression (call_expression function: (import)))) @definition.import

(object (method_definition name: (_) @name) @definition.member)
(pair
  key: [(property_identifier) (string)] @name
  value: [(arrow_function) (function_expression)]) @definition.member
(pair key: (property_identifier) @name value: (object)) @definition.owner
(return_statement (object (method_definition name: (_) @name) @definition.method))

[(export_statement) (lexical_declaration) (variable_declaration)] @wrapper
[(arrow_function) (function_expression) (generator_function) (method_definition)] @function
(call_expression
  function: [(parenthesized_expression) (function_expression)] @invoked)
(call_expression
  function: (member_expression
    object: [(parenthesized_expression) (function_expression)] @invoked))
(comment) @comment

; The rest is read by code/reading/script*.py.
[
  (function_declaration)
  (generator_function_declaration)
  (function_expression)
  (generator_function)
  (arrow_function)
  (method_definition)
  (class_declaration)
  (class)
  (statement_block)
  (switch_body)
  (for_statement)
  (for_in_statement)
  (catch_clause)
] @scope
(import_statement) @import
(export_statement) @export
(lexical_declaration (variable_declarator) @let)
(variable_declaration (variable_declarator) @var)
(assignment_expression) @assignment
(return_statement (_) @return)
(yield_expression) @return
(call_expression function: (_) @call)
(new_expression constructor: (_) @call)
[(primary_expression/identifier) (shorthand_property_identifier) (this)] @reference
(decorator [(identifier) @reference (member_expression object: (identifier) @reference)])
(binary_expression left: (identifier) operator: "instanceof") @narrowing
