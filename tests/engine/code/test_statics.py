"""In TypeScript and JavaScript, a class and its instances have different members."""

import pytest


@pytest.mark.parametrize("path", ["a.ts", "a.js"])
def test_each_side_inherits_from_the_same_side(graph, path):
    text = """
class Base { go() {} static make() {} }
class Sub extends Base {
  static go() {}
  make() {}
  m() { this.go(); }
  static s() { this.go(); this.make(); }
  static t() { super.make(); }
  static field = this.go();
  static { this.make(); }
}
function wrong() { Base.go(); new Base().make(); }
"""
    found = graph({path: text})
    for caller, callees in {
        "Sub.m": ["Base.go"],
        "Sub.s": ["Sub.go", "Base.make"],
        "Sub.t": ["Base.make"],
        "Sub.field": ["Sub.go"],
        "Sub": ["Base.make"],
        "wrong": ["Base"],
    }.items():
        assert found.targets(f"{path}::{caller}") == {f"{path}::{name}" for name in callees}


def test_namesakes_are_told_apart_across_files(graph):
    found = graph("""
        === job.ts
        export class Job { static run() {} run() {} }
        export namespace Job { export function parse() {} }
        === old.js
        export function Old() {}
        Old.run = function () {};
        Old.start = function () { this.run(); };
        Old.prototype.run = function () {};
        === a.ts
        import { Job } from "./job";
        import { Old } from "./old";
        function a() { Job.run(); Job.parse(); Old.run(); }
        function b(job: Job, old: Old) { job.run(); old.run(); }
    """)
    on_class = {"job.ts::Job.static.run", "job.ts::Job.parse", "old.js::Old.static.run"}
    assert found.targets("a.ts::a") == on_class
    assert found.targets("a.ts::b") == {"job.ts::Job.run", "old.js::Old.run"}
    assert found.targets("old.js::Old.start") == {"old.js::Old.static.run"}
