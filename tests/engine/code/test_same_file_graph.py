"""Calls in the languages whose graph stays within a file."""

import pytest

from memls_engine.code.facts import UNKNOWN
from memls_engine.code.outline import Outline
from memls_engine.code.reading.readers import reader_for
from memls_engine.code.syntax import Syntax

TWO_TYPES = {
    "a.rs": "impl A { fn run() {} } impl B { fn run() {} }\n"
    "fn f(p: A) { let p: B = parse(p); p.run(); }",
    "a.go": "package a\nfunc (A) run() {}\nfunc (B) run() {}\n"
    "func f() { if x { var p A; p.run() } else { var p B; p.run() } }",
    "a.java": "class A { void run() {} } class B { void run() {} }\n"
    "class Z { void f() { { A p = a(); p.run(); } { B p = b(); p.run(); } } }",
    "a.cs": "class A { void run() {} } class B { void run() {} }\n"
    "class Z { void f() { { A p = a(); p.run(); } { B p = b(); p.run(); } } }",
    "a.cpp": "struct A { void run(); }; struct B { void run(); };\n"
    "void f() { { A p; p.run(); } { B p; p.run(); } }",
    "a.c": "void f(void) { { A p; p.run(); } { B p; p.run(); } }",
}


@pytest.mark.parametrize("path", TWO_TYPES)
def test_a_name_declared_with_two_types_is_an_unknown_receiver(graph, path):
    found = graph({path: TWO_TYPES[path]})
    caller = f"{path}::Z.f" if "class Z" in TWO_TYPES[path] else f"{path}::f"
    assert found.targets(caller) == set()
    assert found.unresolved(caller)["p.run"] == "unknown-receiver"


@pytest.mark.parametrize("path", TWO_TYPES)
def test_a_name_declared_with_two_types_holds_neither(path):
    """Hover reads the type's name from the variable too."""
    syntax = Syntax(path, TWO_TYPES[path])
    reader = reader_for(syntax, Outline(syntax))
    reader.declare()
    assert reader.lookup("p", TWO_TYPES[path].rindex("p.run")).held() == UNKNOWN


def calls(found, path):
    """Every call in the file, as `caller>callee`."""
    edges = (edge for edge in found.edges if edge.relation == "calls")
    return {f"{edge.source}>{edge.target}".replace(f"{path}::", "") for edge in edges}


RUST = [
    ("fn load() {} impl S for [u8] { fn load() {} } fn f() { load() }", {"f>load"}),
    ("impl S for (A, B) { fn a(&self) { self.b(); b() } fn b() {} }", {"(A, B).a>(A, B).b"}),
    ("fn load() {} fn f() { impl S for V { fn load() {} } load() }", {"f>load"}),
    ("impl From<A> for E { fn from() {} } fn f() { E::from(a) }", {"f>E.from"}),
    ("impl A for E { fn go() {} } impl B for E { fn go() {} } fn f() { E::go() }", set()),
    ("impl A for E { fn go(&self) { self.go() } } impl E { fn go() {} }", {"E.A.go>E.go"}),
    ("fn g() {} fn f(s: S) { let S { g } = s; g() }", set()),
    ("fn g() {} mod m { fn g() {} fn f() { super::g() } }", {"m.f>g"}),
    ("fn g() {} mod m { fn g() {} impl A { fn g() {} fn f() { self::g() } } }", {"m.A.f>m.g"}),
    ("mod a { fn g() {} } mod b { mod c { fn f() { super::super::a::g() } } }", {"b.c.f>a.g"}),
    ("fn g() {} fn f() { super::g(); crate::g() }", set()),
    ("fn g() {} fn f() { assert_eq!(g(), 1); }", {"f>g"}),
    ('fn g() {} fn f() { println!("{a:?}", a = vec![g::<u8>(); 2]); }', {"f>g"}),
    ("impl A { fn g() {} fn f(&self) { assert!(self.g()); } }", {"A.f>A.g"}),
    ("fn g() {} fn f() { assert!(x.g(), y::g(), all(|g| g())); }", set()),
    ("fn g() {} fn f() { stringify!(g()); assert!(matches!(x, g())); }", set()),
    ("macro_rules! vec { () => {} } fn g() {} fn f() { vec![g()]; }", set()),
    ("use other::vec; fn g() {} fn f() { vec![g()]; }", set()),
]
JAVA = [
    ("class A { void g() {} class B extends x.List<T> { void f() { g(); } } }", set()),
    ("class A { void g() {} class B implements I { void f() { g(); } } }", set()),
    ("class A { void g() {} class C {} class B extends C { void f() { g(); } } }", {"A.B.f>A.g"}),
    ("class A { class C {} class B extends X { void f() { new C(); } } }", {"A.B.f>A.C"}),
    ("class A { S toString() {} class B { void f() { toString(); } } }", set()),
    ("class A { S name() {} enum E { X; void f() { name(); } } }", set()),
    ("class A { void run() { new Thread() { void go() { run(); } }; } }", set()),
    ("class A { void g() {} void f() { new T() { void g() {} }; g(); } }", {"A.f>A.g"}),
    ("class A { void f() { new T() { void a() { b(); } void b() {} }; } }", {"A.f.a>A.f.b"}),
    ("class A { void g() {} R r = new R() { void a() { this.g(); } }; }", set()),
    (
        "class T { void g() {} } class A { void g() {} T t = new T() { void a() { g(); } }; }",
        {"A.t>T", "A.t.a>T.g"},
    ),
    ("class A { A e; void g() {} void f() { try {} catch (X e) { e.g(); } } }", set()),
    ("class A { A() {} static void g() {} void f() { A.g(); } }", {"A.f>A.g"}),
]
CSHARP = [
    ("class A { void G() {} class B : List<int> { void F() { G(); } } }", set()),
    ("class A : B, I { void I.G() {} void F() { G(); } }", set()),
    ("class A { void I.G() { G(1); } void G(int a) {} }", {"A.I.G>A.G"}),
    (
        "namespace V1 { class U {} } namespace V2 { class U {} class A { U u = new U(); } }"
        " namespace V3 { class B { U u = new U(); } }",
        {"A.u>V2.U"},
    ),
    (
        "class R {} class R<T> {} class A { R a = new R(); R b = new R<int>(); }",
        {"A.a>R", "A.b>R<T>"},
    ),
    ("class A { int G() => 1; int this[int i] => G(); ~A() { G(); } }", {"A.this>A.G", "A.~A>A.G"}),
]
CPP = [
    ("struct A { static void g(); struct B : x::C { void f() { g(); } }; };", set()),
    ("void g(); namespace n { void g(); void f() { ::g(); } }", {"n.f>g"}),
    ("void g(); void f() { for (auto g : all) g(); }", set()),
    ("void g(); TEST(A, B) { g(); } TEST(A, C) {}", {"TEST(A, B)>g"}),
]
GO = [
    ("package a\nfunc G() {}\nfunc f(x any) { switch G := x.(type) { case func(): G() } }", set()),
    ("package a\nfunc G() {}\nfunc f() { select { case G := <-c: G() } }", set()),
]
RUBY = [
    ("class A; def t; end; def t=(v); end; def f; self.t = 0; end; end", {"A.f>A.t="}),
    ("class A; def t; end; def t=(v); end; def f; self.t += 1; end; end", {"A.f>A.t=", "A.f>A.t"}),
    ("class A; def t; end; def f; self.t, b = 0, 1; end; end", set()),
    (
        "class A; attr_accessor :t; attr_reader :u; def f; self.t = self.u = 0; end; end",
        {"A.f>A.t"},
    ),
    ("class A; def t; end; class << self; def f; t; end; end; def self.g; t; end; end", set()),
    ("class A; def self.t; end; def f; t; end; def g; A.f; end; end", set()),
    (
        "class A; def t; end; def f; t; end; class << self; def t; end; def g; t; end; end; end",
        {"A.f>A.t", "A.g>A.static.t"},
    ),
    ("class B; def self.t; end; end; class A < B; def self.f; t; end; end", {"A.f>B.t"}),
    ("module M; module_function; def t; end; end; def f; M.t; end", {"f>M.t"}),
    ("module M; def t; end; class A; def f; t; end; end; end", set()),
    ("class B; def t; end; end; class A < B; def f; base.t; end; end", set()),
]
CALLS = {"a.rs": RUST, "a.java": JAVA, "a.cs": CSHARP, "a.cpp": CPP, "a.go": GO, "a.rb": RUBY}


@pytest.mark.parametrize(
    ("path", "text", "expected"), [(path, *case) for path in CALLS for case in CALLS[path]]
)
def test_only_proven_calls_are_edges(graph, path, text, expected):
    assert calls(graph({path: text}), path) == expected


@pytest.mark.parametrize("path", ["src/lib.rs", "tool/src/main.rs"])
def test_crate_is_followed_in_a_crates_root(graph, path):
    found = graph({path: "fn g() {} mod m { fn g() {} fn f() { crate::g() } }"})
    assert calls(found, path) == {"m.f>g"}


def test_a_call_in_an_unknown_macro_is_reported(graph):
    found = graph({"a.rs": 'fn g() {} fn f() { info!("h()", g()); assert!(other()); }'})
    assert found.unresolved("a.rs::f") == {"g": "macro-argument", "other": "unknown-name"}
