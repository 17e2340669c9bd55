"""Pieces of syntax from which the fuzz tests and the benchmark build awkward notes."""

FRONTMATTER = [
    *("title", "tags", "about", "globs", "status", "created", "supersedes", "fingerprints", "<<"),
    *(": ", ":", " = ", "\n", "\n\n", "\n  ", "\n- ", "\t", " ", "- ", "? ", ", ", ".", "#", " # "),
    *("[", "]", "{", "}", '"', "'", "|", ">", "&a ", "*a", "!x ", "%", "\\", '"\\ud800"', "---"),
    *("a", "é", "锁", "😀", "\u2028", "\x85", "\x1b", "\ufeff", "null", "9", "٣", "2025-03-01"),
    *(
        "superseded by ",
        "ADR-1",
        '"[[a]]"',
        "[[a]]",
        "[a](",
        "a.md",
        "recall: ",
        "a: b\n",
        "a: b: c\n",
    ),
]
BODY = [
    *("[", "]", "[[", "]]", "(", ")", "](", "![", "<", ">", "|", "\\", "`", "```\n", "*", "_", "&"),
    *("\n", "\n\n", "# ", "\n# a\n", "\n===\n", "\n---\n", "> ", "- ", "    ", " ", "\t", "\f"),
    *("a", "a.md", "é", "锁", "😀", "\u2028", "#", "#a", " ^a", "%", "%00", "%ff", "../", "/", ":"),
    *("[a]", "[a]: ", "[^1]", "[a](a.md)", "[[a#a]]", "{#a}", "@", "`mem:a`", "#[[file:", "&#0;"),
    *("<a ", 'href="', "id=", '"', "<h1>", "<!--", "-->", "|-|\n", "Status: ", "supersedes "),
    *("$", "$$", "$a", "{/*"),
]
# Each turns on a reader of its own.
PATHS = ["a.md", "web/CLAUDE.md", ".serena/memories/a.md", "doc/adr/0001-a.md"]
