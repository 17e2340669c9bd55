"""Notes store IDs, so each spelling here is a contract."""

import pytest

from memls_engine.code.fingerprints import fingerprints
from memls_engine.code.parsing import parse_code

IDS = {
    "a.rs": [
        ("impl S for [u8] { fn f() {} } fn f() {}", "[u8].f | f"),
        ("impl S for &'a mut [T;4] { fn f() {} }", "[T; 4].f"),
        ("impl S for ( u8,u8, ) { fn f() {} } impl S for () { fn f() {} }", "(u8, u8).f | ().f"),
        ("impl dyn T { fn f() {} } impl S for * const T { fn f() {} }", "dyn T.f | *const T.f"),
        ("impl S for &&db::Pool<T> { fn f() {} }", "Pool.f"),
        ("fn g() { impl S for V { fn f() {} } }", "g | g.V.f"),
        ("impl From<A> for E { fn from() {} }", "E.from"),
        (
            "impl From<A> for E { fn from() {} } impl From<io::B> for E { fn from() {} }",
            "E.From<A>.from | E.From<io::B>.from",
        ),
        (
            "impl fmt::Display for E { fn fmt() {} fn a() {} } impl Debug for E { fn fmt() {} }",
            "E.Display.fmt | E.a | E.Debug.fmt",
        ),
        (
            "impl io::W for E { fn f() {} } impl fmt::W for E { fn f() {} } impl E { fn f() {} }",
            "E.io::W.f | E.fmt::W.f | E.f",
        ),
        (
            "impl Neg for E { fn neg() {} } impl Neg for &E { fn neg() {} }",
            "E.Neg for E.neg | E.Neg for &E.neg",
        ),
        ("impl E<u8> { fn f() {} } impl E<i8> { fn f() {} }", "E.E<u8>.f | E.E<i8>.f"),
        ("#[cfg(a)] impl S for E { fn f() {} } #[cfg(b)] impl S for E { fn f() {} }", "E.f"),
        ("const _: () = ();", ""),
    ],
    "a.cs": [
        ("namespace V1 { class U { void F() {} } }", "U | U.F"),
        ("namespace A { partial class U {} } namespace A { partial class U {} }", "U"),
        (
            "namespace V1 { class U { void F() {} } class A {} }"
            " namespace N { namespace V2 { class U { void F() {} } } } class U {}",
            "V1.U | V1.U.F | A | N.V2.U | U | N.V2.U.F",
        ),
        (
            "namespace A { class U { void I.F() {} } }"
            " namespace B { class U { void I.F() {} void F() {} } }",
            "A.U | A.U.F | B.U | B.U.I.F | B.U.F",
        ),
        ("class R {} class R<T,U> { int a; } class S<T> {}", "R | R<T, U> | R<T, U>.a | S"),
        (
            "class A { public static A operator + (A a) => a; int this[int i] => 1; ~A() {}"
            " public static implicit operator int(A a) => 1; event E B { add {} remove {} } }",
            "A | A.operator+ | A.this | A.~A | A.operator int | A.B",
        ),
    ],
    "a.c": [
        ("void (*get(int sig))(int) {}", "get"),
        ("void (*get(int sig))(int); void (*pointer)(int);", "get"),
        ("int (*rows(void))[3] {} int (max)(int a) {} char ***deep() {}", "rows | max | deep"),
        ("int NS(open)(int a) {} int NS(close)(int a) {}", "NS(open) | NS(close)"),
        ("typedef void (**hooks)(int);", "hooks"),
    ],
    "a.cpp": [
        ("TEST(Pool,Grows) {} TEST_F(Pool, Ends) {}", "TEST(Pool, Grows) | TEST_F(Pool, Ends)"),
        ("struct URL { URL(Text t) {} }; int MAX(A a) {}", "URL | URL.URL | MAX"),
        ("struct A { explicit operator bool() const {} };", "A | A.operator bool"),
        (
            "struct A { operator const char *(); }; A::operator const char*() {}",
            "A | A.operator const char*",
        ),
        ("template <class T> V<T>::operator std::string() const {}", "V.operator std::string"),
        (
            "struct A { int operator <=> (A) {} void operator ()() {} }; A *A::operator->() {}",
            "A | A.operator<=> | A.operator() | A.operator->",
        ),
        ("char *&get() {}", "get"),
    ],
    "a.go": [
        ("package a\nvar _ S = (*A)(nil)\nvar _, b = f()\nconst (\n_ = iota\nC\n)", "b | C"),
        ("package a\nvar _ interface{ F() } = a\nfunc F() {}", "_.F | F"),
    ],
    "a.ts": [
        ("class A { static f() {} f() {} static g() {} }", "A | A.static.f | A.f | A.g"),
        ("class A { static f(): void; static f(a?) {} }", "A | A.f"),
        (
            "class A { static a = 1; constructor(private a) {} }",
            "A | A.static.a | A.constructor | A.a",
        ),
        ("const _ = 1;", "_"),
    ],
    "a.js": [
        ("function A() {} A.f = () => {}; A.prototype.f = () => {};", "A | A.static.f | A.f"),
        ("const a = { f() {} }; a.f = () => {};", "a | a.f"),
        ("function f() {} exports.f = () => {};", "f"),
    ],
    "a.rb": [
        (
            "class A; def f; end; def self.f; end; def self.g; end; end",
            "A | A.f | A.static.f | A.g",
        ),
        ("class A; class << self; attr_reader :f; end; def f; end; end", "A | A.static.f | A.f"),
    ],
}


@pytest.mark.parametrize(
    ("path", "text", "expected"), [(path, *case) for path in IDS for case in IDS[path]]
)
def test_the_spelling_of_ids(path, text, expected):
    names = [symbol.qualified_name for symbol in parse_code(path, text).symbols]
    assert sorted(names) == sorted(filter(None, expected.split(" | ")))


def test_a_namesake_keeps_its_name_parent_and_fingerprint():
    alone = "struct E; impl From<A> for E { fn from(a: A) { one() } }"
    both = alone + " impl From<B> for E { fn from(b: B) { two() } }"
    assert [(s.name, s.parent) for s in parse_code("a.rs", both).symbols[1:]] == [("from", 0)] * 2
    assert fingerprints("a.rs", both)["E.From<A>.from"] == fingerprints("a.rs", alone)["E.from"]
