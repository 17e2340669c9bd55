(class name: (_) @name) @definition.class
(module name: (_) @name) @definition.module
(method name: (_) @name) @definition.function
(singleton_method name: (_) @name @static) @definition.method
(singleton_class "class" @static) @definition.section
(assignment left: (constant) @name) @definition.constant
(assignment left: [(left_assignment_list) (instance_variable)] @name) @definition.bound
((call
  !receiver
  method: (identifier) @_macro
  arguments: (argument_list (simple_symbol) @name)) @definition.bound
  (#match? @_macro "^attr_(reader|writer|accessor)$"))
(comment) @comment

(call) @call.message
(assignment left: (call method: (_) @setter))
(left_assignment_list (call method: (_) @setter))
(operator_assignment left: (call method: (_) @setter.too))
((call !receiver method: (identifier) @_macro arguments: (argument_list (simple_symbol) @writable))
  (#match? @_macro "^attr_(writer|accessor)$"))
((identifier) @static.too (#eq? @static.too "module_function"))
((call !receiver method: (_) @static.too arguments: (_ (self))) (#eq? @static.too "extend"))
; A bare word is a call unless it is a variable.
(body_statement (identifier) @call.bare)
(then (identifier) @call.bare)
(else (identifier) @call.bare)
(argument_list (identifier) @call.bare)
(assignment right: (identifier) @call.bare)
(binary (identifier) @call.bare)
(call receiver: (identifier) @call.bare)
(superclass (_) @base)
(method_parameters [(identifier) @local (_ name: (identifier) @local)])
(block_parameters [(identifier) @local (_ name: (identifier) @local)])
(lambda_parameters (identifier) @local)
(left_assignment_list (identifier) @local)
(exception_variable (identifier) @local)
(operator_assignment left: (identifier) @local)
(assignment left: (identifier) @local)
