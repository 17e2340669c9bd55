from datetime import UTC, datetime

import pytest

from memls_engine.notes.parsing import parse_note


def parse(block, fence="---"):
    note = parse_note("note.md", f"{fence}\n{block}\n{fence}\n# Heading\n\nBody\n")
    assert note.sections[1].text == "Body"
    assert note.sections[1].line == block.count("\n") + 4
    return note


def seconds(*moment):
    return datetime(*moment, tzinfo=UTC).timestamp()


READINGS = [
    ("title: Fix: the pool", "title", "Fix: the pool"),
    ("title: no", "title", "no"),
    ("title: 2024", "title", "2024"),
    ("title: 1.10", "title", "1.10"),
    ("title: Issue #7", "title", "Issue #7"),
    ("title: C# tips # a comment", "title", "C# tips"),
    ('title: "Say \\"hi\\" # now" # a comment', "title", 'Say "hi" # now'),
    ("title: [WIP] Pools", "title", "[WIP] Pools"),
    ("title: [Draft]", "title", "[Draft]"),
    ('title: "Fast" or "safe"', "title", '"Fast" or "safe"'),
    ("title: `pool` is @risk", "title", "`pool` is @risk"),
    ("title: !important first", "title", "!important first"),
    ("title: {{title}}", "title", "{{title}}"),
    ("title: “Curly”", "title", "“Curly”"),
    ("title:Tight", "title", "Tight"),
    ("title：全角", "title", "全角"),
    ("title: One\ntitle: Two", "title", "Two"),
    ("title: a\u2028b", "title", "a b"),
    ("title:", "title", "Heading"),
    ("description: >\n  Two: short\n  lines", "description", "Two: short lines"),
    ("description: Use: this\n  and that", "description", "Use: this and that"),
    ("tags: a, b", "tags", ("a", "b")),
    ("tags: #a", "tags", ("a",)),
    ("tags: #a #b", "tags", ("a", "b")),
    ("tags: [#a, #b]", "tags", ("a", "b")),
    ("Tags: [a, 'b c', A]", "tags", ("a", "b c")),
    ("tags:\n- a\n- #b", "tags", ("a", "b")),
    ("tags:\n\t- a\n\t- b", "tags", ("a", "b")),
    ("tags:\ta", "tags", ("a",)),
    ("tags: 支付，网关", "tags", ("支付", "网关")),
    ("common: &c [a, b]\ntags: *c", "tags", ("a", "b")),
    ("  title: Indented\n  tags: a", "tags", ("a",)),
    ('aliases: ["Doe, Jane"]', "aliases", ("Doe, Jane",)),
    ("alias: a, b", "aliases", ("a", "b")),
    ("globs: *.ts", "paths", ("*.ts",)),
    ("globs: *.{go,rs}, cmd/**", "paths", ("*.{go,rs}", "cmd/**")),
    ("paths: {a,b}/**", "paths", ("{a,b}/**",)),
    ("paths:\n  - **/*.py\n  - '*.md'", "paths", ("**/*.py", "*.md")),
    ('globs: "*.ts", "*.js"', "paths", ("*.ts", "*.js")),
    ("globs: [*.ts, *.js]", "paths", ("*.ts", "*.js")),
    ("supersedes: [[Old Note]]", "supersedes", ("Old Note",)),
    ('supersedes: "[Old](old%20one.md)"', "supersedes", ("old one.md",)),
    ("superseded_by: null", "status", "active"),
    ("supersededBy: new.md", "status", "superseded"),
    ("kind: ｌｅｓｓｏｎ.", "kind", "lesson"),
    ("kind: How To", "kind", "how-to"),
    ("kind: Deployment\nstatus: achieved", "kind", "note"),
    ("recall: 0.95", "recall", "auto"),
    ("half_life: 6w", "half_life_days", 42),
    ("half_life: 3 months", "half_life_days", 90),
    ("half_life: none", "half_life_days", None),
    ("date: {{date}}", "created", None),
    ("created_at: 1741079520000", "created", "2025-03-04"),
    ("lastmod: 4 Mar 2025", "updated", "2025-03-04"),
    ('{"title": "\\ud83d\\ude00", "tags": ["a", 1]}', "tags", ("a", "1")),
    ("# Only a comment", "title", "Heading"),
    ("", "title", "Heading"),
]


@pytest.mark.parametrize(("block", "field", "expected"), READINGS)
def test_a_value_is_read_as_it_was_meant(block, field, expected):
    note = parse(block)
    assert (getattr(note.fields, field), note.problems, note.frontmatter) == (expected, (), block)


@pytest.mark.parametrize(
    ("block", "field", "expected"), [r for r in READINGS if r[0][:1].isalpha()]
)
def test_it_is_read_the_same_beside_a_key_that_yaml_refuses(block, field, expected):
    note = parse(f"other: Not: valid\n{block}".replace("*c", "a, b"))
    assert (getattr(note.fields, field), note.problems) == (expected, ())


def test_toml():
    block = (
        'title = "Hugo"\ndate = 2025-03-04T09:12:00Z\naliases = ["old"]\nexpiryDate = 2030-01-01'
    )
    fields = parse(block, "+++").fields
    assert (fields.title, fields.created, fields.aliases) == ("Hugo", "2025-03-04", ())
    assert fields.expires_at == seconds(2030, 1, 1)
    assert parse('title = Unquoted\ntags = ["a", "b"]', "+++").fields.tags == ("a", "b")


@pytest.mark.parametrize(
    "date",
    [
        *("2025-03-01", "2025/03/01", "2025.3.1", "20250301", "2025年3月1日", "01.03.2025"),
        *("1 March 2025", "March 1st, 2025", "Sat, 01 Mar 2025 10:00:00 GMT", "01-Mar-25"),
        *("2025-03-01 09:12", "2025-03-01T23:30:00-08:00", "'2025-03-01T00:00:00.5+09:00'"),
        *("[[2025-03-01]]", "1740787200", "2025-03-01 # a comment"),
    ],
)
def test_spellings_of_one_day(date):
    note = parse(f"created: {date}")
    assert (note.fields.created, note.problems) == ("2025-03-01", ())


def test_a_time_and_a_zone_count_for_expiry():
    assert parse("expires_at: 2025-03-01T09:30+02:00").fields.expires_at == seconds(
        2025, 3, 1, 7, 30
    )
    assert parse("valid_until: 13/04/2025 1:05 PM").fields.valid_until == seconds(
        2025, 4, 13, 13, 5
    )


def test_an_ambiguous_date_is_not_guessed():
    note = parse("created: 03/04/2025\nvalid_until: 03/04/2025\nexpires_at: 03/04/2025")
    assert [p.line for p in note.problems] == [2, 3, 4]
    assert all("ambiguous: write 2025-03-04 or 2025-04-03" in p.message for p in note.problems)
    assert note.fields.created is None
    assert note.fields.valid_until == seconds(2025, 4, 3)
    assert note.fields.expires_at == seconds(2025, 3, 4)


@pytest.mark.parametrize(
    ("block", "message"),
    [
        ("created: 2025-02-30", "not a date"),
        ("half_life: a while", "not a span"),
        ("kind: desicion", "did you mean decision"),
        ("tags: [a, b", "[ is never closed"),
        ('title: "Open', '" is never closed'),
        ("stray words", "expected `key: value`"),
        ("a: &a [*a]", "contains itself"),
        ("a: " + "[" * 50 + "]" * 50, "more than 32 levels"),
    ],
)
def test_a_warning_names_the_line_and_spares_the_other_keys(block, message):
    note = parse(f"project: shop\n{block}\nboundary: acme")
    ((code, line, text),) = note.problems
    assert (code, line) == ("frontmatter", 3)
    assert message in text
    assert (note.fields.project, note.fields.boundary) == ("shop", "acme")


def test_exponential_aliases_are_refused():
    levels = [f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]" for n in range(1, 30)]
    note = parse("\n".join(["title: Bomb", "a0: &a0 [x]", *levels, "tags: ok"]))
    assert ["over 10,000 values" in p.message for p in note.problems] == [True]
    assert (note.fields.title, note.fields.tags) == ("Bomb", ("ok",))


def test_oversized_frontmatter_is_refused_but_its_policy_holds():
    note = parse("title: " + "x" * 200_000 + "\nsensitivity: secret")
    assert ["200,000 characters" in p.message for p in note.problems] == [True]
    assert (note.fields.title, note.fields.sensitivity) == ("Heading", "secret")


@pytest.mark.parametrize("rest", ["", "\n\n---\n\nMore\n"])
def test_frontmatter_that_is_never_closed_is_text_with_a_warning(rest):
    note = parse_note("a.md", f"---\ntitle: Lost\nrecall: manual\n\n# Real\n\nBody words{rest}")
    assert [(p.code, p.line) for p in note.problems] == [("frontmatter", 1)]
    assert (note.fields.title, note.fields.recall, note.frontmatter) == ("Real", "manual", "")
    assert note.sections[1].text.startswith("Body words")


@pytest.mark.parametrize(
    "text",
    [
        "---\n\nSome words.\n",
        "---\nSome words.\n---\n",
        "---\n\n# Title\n\nSome words.\n\n---\n",
        "---\n\nNote: Some words.\n\n---\n",
        "---\n\nhttps://example.com Some words.\n",
    ],
)
def test_an_opening_rule_is_ordinary_markdown(text):
    note = parse_note("a.md", text)
    assert (note.problems, note.frontmatter) == ((), "")
    assert "Some words." in "".join(s.heading + s.text for s in note.sections)


@pytest.mark.parametrize(
    "text", ["\n---\ntitle: A\n---\n", "--- \ntitle: A\n...\n", "---\n\ntitle: A\n\n----\t"]
)
def test_fences_as_people_type_them(text):
    assert parse_note("b.md", text).fields.title == "A"


@pytest.mark.parametrize(
    "block",
    [
        "title: Fix: it\nsensitivity: secret",
        'title: "never closed\nsensitivity: secret',
        "title: 'Til then\nsensitivity: secret\ndescription: the users'",
        "tags: [a, b\nsensitivity: secret",
        "title: x\n\tsensitivity: secret",
        "title: x\n  sensitivity: secret",
        "tags:\n  - a\n  sensitivity: secret",
        "Sensitivity : SECRET # really",
        "sensitivity:secret",
        "sensitivity = secret",
        "sensitivity: secret\nsensitivity: normal",
        "sensitivity: [secret]",
        "sensitivity: confidential",
        "sensitivity: secrte",
        "stray words\nsensitivity: secret",
        "```yaml\nsensitivity: secret\n```\n",
        "stray words\nsensitivity: secret\n\nmore words",
        "title: x\n\nstray words\nsensitivity: secret",
        "sensitivity: secret\n\nstray words",
        "a: &a [*a]\nsensitivity: secret",
        "metadata:\n  sensitivity: secret",
        '{"title": "x" "y", "sensitivity": "secret"}',
        "title: \x07\nsensitivity: secret",
    ],
)
def test_a_policy_key_holds_whatever_is_wrong_around_it(block):
    assert parse_note("a.md", f"---\n{block}\n---\nBody\n").fields.sensitivity == "secret"


def test_an_unknown_policy_value_fails_closed_with_a_warning():
    note = parse("recall: nevr\naudience: me\nstatus: archvied")
    assert note.fields.status == "archived"
    assert (note.fields.recall, note.fields.audience) == ("manual", "personal")
    assert [problem.line for problem in note.problems] == [2, 3, 4]


def test_an_expiry_holds_in_frontmatter_that_is_never_closed():
    note = parse_note("a.md", "---\nexpires_at: March 1, 2025\n\nBody\n")
    assert note.fields.expires_at == seconds(2025, 3, 1)


def test_text_that_quotes_a_policy_key_is_not_one():
    note = parse("title: Use: this\ndescription: |\n  recall: never")
    assert note.fields.recall == "auto"


@pytest.mark.parametrize(
    ("block", "fence"),
    [
        ('about: a.ts::P.f, b c\nfingerprints:\n  a.ts::P.f: v1-00\n  "b c": v1-11', "---"),
        (
            'about:\n\t- a.ts::P.f\n\t- "b c"\nfingerprints:\n\ta.ts::P.f: v1-00\n\tb c: v1-11',
            "---",
        ),
        ("about: ['a.ts::P.f', b c]\nfingerprints: {'a.ts::P.f': v1-00, b c: v1-11}", "---"),
        (
            'about = ["a.ts::P.f", "b c"]\n[fingerprints]\n"a.ts::P.f" = "v1-00"\n"b c" = "v1-11"',
            "+++",
        ),
    ],
)
def test_anchors_have_their_fingerprints_and_places(block, fence):
    about, lines = parse(block, fence).fields.about, block.split("\n")
    assert [anchor[:2] for anchor in about] == [("a.ts::P.f", "v1-00"), ("b c", "v1-11")]
    for target, _, span in about:
        assert lines[span.line - 2][span.column : span.end_column] == target
