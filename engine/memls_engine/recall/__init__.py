"""From a question to the few cited memories that answer it."""
