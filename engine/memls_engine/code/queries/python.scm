(function_definition name: (identifier) @name) @definition.function
(class_definition name: (identifier) @name) @definition.class
(assignment left: (identifier) @name) @definition.variable
(type_alias_statement . (type [(identifier) @name (generic_type (identifier) @name)])) @definition.type
(decorated_definition) @wrapper
(lambda) @function
(call function: (parenthesized_expression) @invoked)

(comment) @comment
(module . (comment)* . (expression_statement . (string) @doc .))
(function_definition body: (block . (expression_statement . (string) @doc .)))
(class_definition body: (block . (expression_statement . (string) @doc .)))
