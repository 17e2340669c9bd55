"""Calls in the languages whose graph stays within a file."""

import pytest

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
