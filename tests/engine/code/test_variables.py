"""Fields, enum members and unpacked names are symbols, and the graph sees through them."""

import pytest

from memls_engine.code.parsing import parse_code


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        (
            "a.py",
            "LOW, (HIGH, *rest), _, d[k] = pair()\n"
            "class Pool:\n"
            "  size: int\n"
            "  def __init__(self, other):\n"
            "    self.size = self.max_idle = other.no = self.state = 3\n"
            "    if other: self.a, local = self.max_idle = 1, 2\n"
            "    def inner(self): self.no = 1\n"
            "  def state(self): self.no, no = 1, 2\n",
            "LOW HIGH rest Pool Pool.size Pool.__init__ Pool.max_idle Pool.a Pool.__init__.inner"
            " Pool.state",
        ),
        (
            "a.ts",
            "enum Mode { Slow, FastPath = 2, 'a-b' }\n"
            "class Svc { constructor(private readonly budget: number, public a?: A, plain) {} }\n"
            "export const { alpha, b: beta = no, c: [gamma], ...rest } = make();\n"
            "const { read } = require('fs'), { load } = await import('./b');\n"
            "function f() { const { local } = make(); }",
            "Mode Mode.Slow Mode.FastPath Mode.a-b Svc Svc.constructor Svc.budget Svc.a"
            " alpha beta gamma rest f",
        ),
        (
            "a.js",
            "class A {\n constructor() { this.size = 1; this.run = this.run.bind(this);\n"
            " on(function () { this.no = 1; }); }\n run() { this.no = 1; } }",
            "A A.constructor A.size A.run",
        ),
        ("a.rs", "enum E { A, B(u8), C { x: u8 } }", "E E.A E.B E.C"),
        ("a.java", "enum E { A(1), B }\nrecord R(int size) {}", "E E.A E.B R R.size"),
        (
            "a.cs",
            "enum E { A = 1, B }\nrecord R(int Size);\nclass C { event H Done; }",
            "E E.A E.B R R.Size C C.Done",
        ),
        (
            "a.c",
            "enum e { A };\nenum { B };\nint n, *p, all[3];\nvoid f(void) { int local; }",
            "e e.A B n p all f",
        ),
        ("a.cpp", "class P { int a = 1, *b; T &c; void f(); };", "P P.a P.b P.c P.f"),
        (
            "a.rb",
            "A, B, no = 1, 2\nclass P\n attr_reader :a, :b\n def initialize\n  @a = 1\n end\nend",
            "A B P P.a P.b P.initialize P.@a",
        ),
    ],
)
def test_what_is_a_symbol(path, text, expected):
    assert [symbol.qualified_name for symbol in parse_code(path, text).symbols] == expected.split()


def test_a_field_that_python_sets_keeps_its_type_and_its_constructor_the_calls(graph):
    found = graph("""
        === a.py
        def log(): pass
        class Pool:
            def acquire(self): pass
        pool = log
        LOW, HIGH = log()
        class Shop:
            def __init__(self, done):
                self.pool = Pool()
                self.report = log
                self.done = done
            def run(self):
                self.pool.acquire(HIGH)
                self.report()
                self.done()
    """)
    assert found.targets("a.py::Shop.__init__") == {"a.py::Pool"}
    assert found.targets("a.py") == {"a.py::log"}
    assert found.targets("a.py::Shop.run") == {"a.py::Pool.acquire", "a.py::log", "a.py::Shop.done"}
    assert found.targets("a.py::Shop.run", "references") == {"a.py::Shop.pool", "a.py::HIGH"}


def test_scripts_are_typed_through_parameter_properties_and_destructuring(graph):
    found = graph("""
        === lib.ts
        export class Pool { acquire() {} }
        export function pad() {}
        export enum Mode { Fast }
        function make() { return { shared: new Pool(), fill: pad }; }
        export const { shared, fill } = make();
        === a.ts
        import { Pool, Mode, shared, fill } from "./lib";
        class Svc<T> {
          constructor(private pool: T, private done: () => void) { done(); }
          get(): T { return this.pool; }
        }
        function typed(svc: Svc<Pool>) { svc.pool.acquire(Mode.Fast); }
        function unpacked() { shared.acquire(); fill(); }
        === b.js
        const lib = require("./lib");
        const { Pool } = lib;
        const { pad } = require("./lib");
        class Sub extends Pool {
          constructor() { this.pool = new Pool(); }
          run() { this.pool.acquire(); pad(); }
        }
    """)
    acquire, pad = "lib.ts::Pool.acquire", "lib.ts::pad"
    assert found.targets("a.ts::typed") == {acquire}
    assert {"lib.ts::Mode.Fast"} <= found.targets("a.ts::typed", "references")
    assert found.unresolved("a.ts::Svc.constructor") == {"done": "callback-invocation"}
    assert found.targets("a.ts::Svc.get", "references") == {"a.ts::Svc.pool"}
    assert found.targets("a.ts::unpacked") == found.targets("b.js::Sub.run") == {acquire, pad}
    assert "lib.ts::shared" in found.targets("a.ts", "imports")
    assert found.targets("b.js::Sub", "extends") == {"lib.ts::Pool"}
    assert found.targets("b.js::Sub.constructor") == {"lib.ts::Pool"}


def test_a_variant_hides_nothing_in_the_methods_of_its_enum(graph):
    found = graph("""
        === a.rs
        struct Call;
        impl Call { fn new() {} }
        enum E { Ok(u8), Call(Call) }
        impl E { fn f() { Ok(1); Self::Call(Call::new()); } }
    """)
    assert found.targets("a.rs::E.f") == {"a.rs::E.Call", "a.rs::Call.new"}
