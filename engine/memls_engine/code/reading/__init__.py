"""From one syntax tree to the facts of `code.facts`: scopes are resolved here, imports are not."""
