"""Text as people save it, and the terms that it is found by."""
