(function_definition name: (identifier) @name) @definition.function
(class_definition name: (identifier) @name) @definition.class
(assignment left: (identifier) @name) @definition.variable
(assignment
  left: [(attribute) (pattern_list) (tuple_pattern) (list_pattern)] @name) @definition.bound
(type_alias_statement . (type [(identifier) @name (generic_type (identifier) @name)])) @definition.type
(decorated_definition) @wrapper
(lambda) @function
(call function: (parenthesized_expression) @invoked)

(comment) @comment
(module . (comment)* . (expression_statement . (string) @doc .))
(function_definition body: (block . (expression_statement . (string) @doc .)))
(class_definition body: (block . (expression_statement . (string) @doc .)))

; The rest is read by code/reading/python*.py.
[
  (function_definition)
  (lambda)
  (class_definition)
  (list_comprehension)
  (set_comprehension)
  (dictionary_comprehension)
  (generator_expression)
] @scope
[(global_statement) (nonlocal_statement)] @outer
[(import_statement) (import_from_statement)] @import
(assignment) @assignment
[(for_statement) (for_in_clause)] @loop
[(as_pattern) (named_expression) (augmented_assignment)] @binding
(case_pattern (dotted_name . (identifier) @capture .))
(keyword_pattern (dotted_name . (identifier) @capture .))
(splat_pattern (identifier) @capture)
(return_statement (_) @return)
(yield) @return
(call function: (_) @call)
(primary_expression/identifier) @reference
((call function: (identifier) @_test arguments: (argument_list . (identifier))) @narrowing
  (#eq? @_test "isinstance"))
