"""Buffers with `$0` for the cursor."""


def at_cursor(marked):
    """The text, and the cursor's line and column as the engine counts them."""
    before, _, after = marked.partition("$0")
    return before + after, before.count("\n") + 1, len(before.rpartition("\n")[2])


def in_file(project, path, marked):
    """A saved file's text, with the cursor in the first place that reads like `marked`."""
    text = (project.root / path).read_text(encoding="utf-8")
    plain = marked.replace("$0", "")
    assert plain in text
    return text.replace(plain, marked, 1)
