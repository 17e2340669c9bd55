"""Broken, deep and circular code gives partial answers: never an exception or a hang."""

import random
import re
from pathlib import Path

import pytest

from memls_engine.code.fingerprints import fingerprints
from memls_engine.code.parsing import parse_code
from memls_engine.code.syntax import MAX_DEPTH
from tests.support import ask

DEPTH = 1500


def repeated(line, count=DEPTH):
    return "".join(line.format(n=n, next=n + 1) + "\n" for n in range(count))


HARD = {
    "brackets.py": "x = " + "f(\n" * DEPTH + ")\n" * DEPTH,
    "parentheses.ts": "(\n" * DEPTH + "f" + ")\n" * DEPTH + "()",
    "chain.js": "a\n" + ".b()\n" * DEPTH,
    "sum.py": "x = (1\n" + "+ f(1)\n" * DEPTH + ")",
    "functions.js": "function f() {\n" * DEPTH + "f()" + "}\n" * DEPTH,
    "callbacks.ts": "f((a) => {\n" * DEPTH + "a.b()" + "})\n" * DEPTH,
    "objects.ts": "const a = " + "{ a:\n" * DEPTH + "1" + "}\n" * DEPTH + "a.a.a()",
    "classes.java": "class A {\n" * DEPTH + "}\n" * DEPTH,
    "aliases.py": repeated("a{n} = a{next}") + "a0.run()",
    "locals.py": "def f():\n" + repeated(" a{next} = a{n}.b or a{n}.c") + f" a{DEPTH}.run()",
    "bases.py": repeated("class C{next}(C{n}, C{n}): pass") + f"C{DEPTH}().run()",
    "circle.py": "class A(B): pass\nclass B(A): pass\nx = y.a\ny = x.b\nA().run(x.c())",
    "growing.ts": "type T<A> = T<Map<T<A>, T<A>>>; class B<A> extends B<B<A>> {}\n"
    "let t: T<1>, b: B<1>; t.run(); b.run();",
    "unions.ts": repeated("type T{n} = T{next} | T{next}[];") + "let t: T0; t.run();",
    "overloads.ts": repeated("function f(a: T{n}): void;") + "f();",
    "overloads.py": "class A:\n" + repeated(" @overload\n def f(self): ..."),
}


@pytest.mark.parametrize("path", HARD)
def test_depth_and_circles_are_indexed(project, path):
    assert fingerprints(path, HARD[path], [""])
    status = ask(project.write({path: HARD[path]}).workspace(), "status")
    assert (status["files"], status["skipped"]) == (1, [])


def test_code_that_crosses_the_depth_limit_is_parsed():
    inner = "const f = () => { return class { m() { return () => {} } } }; f().m()"
    for depth in range(MAX_DEPTH - 15, MAX_DEPTH):
        assert parse_code("a.ts", "{\n" * depth + inner + "}\n" * depth).problems == ()


def test_damaged_code_is_indexed(project):
    """The other tests' snippets, with tokens dropped, repeated and swapped."""
    chance = random.Random(1)
    for name, extensions in (
        ("test_python_graph.py", ["py"]),
        ("test_script_graph.py", ["ts", "tsx", "js"]),
        ("test_symbols.py", ["py", "ts", "go", "rs", "java", "c", "cpp", "cs", "rb"]),
    ):
        text = Path(__file__).with_name(name).read_text(encoding="utf-8").replace('"""', "")
        tokens = re.findall(r"\w+|\s+|.", text.replace("\n        ", "\n"))
        for number in range(100):
            start = chance.randrange(len(tokens))
            piece = tokens[start : start + 300]
            for _ in range(8):
                piece[chance.randrange(len(piece))] = chance.choice(["", chance.choice(tokens)])
            path, damaged = f"{name}.{number}.{chance.choice(extensions)}", "".join(piece)
            symbols = parse_code(path, damaged).symbols
            assert fingerprints(path, damaged).keys() == {"", *(s.qualified_name for s in symbols)}
            project.write({path: damaged})
    assert ask(project.workspace(), "status")["skipped"] == []
