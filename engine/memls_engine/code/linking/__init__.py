"""From the facts of many files to edges. Nothing here parses or touches the disk."""
