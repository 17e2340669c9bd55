(field_definition property: (_) @name) @definition.field
(field_definition "static" @static)
(method_definition "static get" @static)
(assignment_expression left: (member_expression object: (this)) @name) @definition.bound

; `exports.run = function () {}` and `Pool.prototype.acquire = function () {}`
(assignment_expression
  left: (member_expression
    object: [
      (identifier) @qualifier @static
      (member_expression object: (identifier) @qualifier property: (_) @_holder)
    ]
    property: (property_identifier) @name)
  right: [(arrow_function) (function_expression) (generator_function) (class)]
  (#any-of? @_holder "prototype" "exports")) @definition.assigned
