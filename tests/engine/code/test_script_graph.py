import pytest

POOL = """
export class Connection { query() {} }
export class Pool {
  static open(): Pool { return new Pool(); }
  get spare(): Connection { return new Connection(); }
  async acquire(): Promise<Connection> { return this.spare; }
  each(visit: (connection: Connection) => void) {}
  first() { return new Connection(); }
}
export class Lock { acquire() {} query() {} }
export class Box<T> { constructor(public item: T) {} }
export function isConnection(x: unknown): x is Connection { return true; }
"""


@pytest.mark.parametrize(
    "body",
    [
        "(await pool.acquire()).query()",
        "pool.acquire().then((c) => c.query())",
        "pool.spare!.query()",
        "const { spare } = pool; spare?.query()",
        "pool.first().query()",
        "pool.each(function (c) { c.query() })",
        "let c; c = new db.Connection(); c.query()",
        "let c = pool.spare; c = x; c.query()",
        "(x as db.Connection).query()",
        "const all: db.Connection[] = x; for (const c of all) c.query()",
        "const all: Map<string, db.Connection> = x; all.get('a').query()",
        "const box: db.Box<db.Connection> = x; box.item.query()",
        "const maybe: { c?: db.Connection | null } = x; maybe.c.query()",
        "if (x instanceof db.Connection) x.query()",
        "if (!isConnection(x)) return; x.query()",
        "const { Connection } = await import('./pool'); new Connection().query()",
    ],
)
def test_a_receiver_is_declared_constructed_or_returned(graph, body):
    main = f"""import * as db from "./pool"; import {{ isConnection }} from "./pool";
        async function run(pool: db.Pool, x: any) {{ {body} }}"""
    targets = graph({"pool.ts": POOL, "main.ts": main}).targets("main.ts::run")
    assert {target for target in targets if target.endswith(".query")} == {
        "pool.ts::Connection.query"
    }


def test_what_is_not_proven_is_listed_with_its_reason(graph):
    main = """
        import { Pool, Lock } from "./pool";
        import { gone } from "./gone";
        function make() { return make; }
        function run(done: () => void, x: any, either: Pool | Lock, pool: Pool, make2 = make) {
          done(); make2(); make()(); x.acquire(); either.acquire(); pool.drain();
          x[secret](); gone(); mystery(); console.log(JSON.stringify(x)); x("key").stop();
          if (x instanceof Pool) {} else x.each();
        }"""
    found = graph({"pool.ts": POOL, "main.ts": main})
    assert found.targets("main.ts::run") == {"main.ts::make"}
    assert found.unresolved("main.ts::run") == {
        "done": "callback-invocation",
        "make2": "callback-invocation",
        "x": "callback-invocation",
        "make()": "returned-function-call",
        "x.acquire": "unknown-receiver",
        "x.each": "unknown-receiver",
        "either.acquire": "unknown-receiver",
        "….stop": "unknown-receiver",
        "pool.drain": "unknown-member",
        "x…": "dynamic-call",
        "gone": "missing-import",
        "mystery": "unknown-name",
    }


def test_scopes_shadow_and_javascript_variables_can_change(graph):
    found = graph("""
        === a.js
        function save() {}
        class A { go() {} }
        class B { go() {} }
        function inner(x) { { const save = x; save(); } try {} catch (save) { save(); } }
        function after(x) { { let save = x; } save(); }
        function hoisted(x) { save(); if (x) { var save = x; } }
        function changed() { let v = new A(); v = new B(); v.go(); }
    """)
    assert found.targets("a.js::inner") == found.targets("a.js::hoisted") == set()
    assert found.targets("a.js::after") == {"a.js::save"}
    assert found.targets("a.js::changed") == {"a.js::A", "a.js::B"}


def test_classes(graph):
    found = graph("""
        === base.ts
        export interface Job { run(): void }
        export default abstract class Base { start(): this { return this; } stop() {} }
        === a.ts
        import Base, { type Job } from "./base";
        interface Timed extends Job {}
        class Task extends Base implements Timed {
          constructor(private next: Timed) { super(); }
          run() { this.start().stop(); this.next.run(); }
          stop() { super.stop(); [1].forEach(function () { this.run(); }); }
        }
    """)
    assert found.targets("a.ts::Task", "extends") == {"base.ts::Base"}
    assert found.targets("a.ts::Task", "implements") == {"a.ts::Timed"}
    assert found.targets("a.ts::Timed", "extends") == {"base.ts::Job"}
    assert found.targets("a.ts::Task.constructor") == {"base.ts::Base"}
    assert found.targets("a.ts::Task.stop") == {"base.ts::Base.stop"}
    assert found.targets("a.ts::Task.run") == {
        "base.ts::Base.start",
        "a.ts::Task.stop",
        "base.ts::Job.run",
    }


def test_imports_exports_and_references(graph):
    found = graph("""
        === lib/pad.ts
        export function pad() {}
        export const WIDTH = 8;
        export enum Side { Left }
        export const Row = () => null;
        function hidden() {}
        === lib/index.ts
        export * from "./pad.js";
        export * from "./index";
        export { pad as default } from "./pad";
        export * as all from "./pad";
        === a.tsx
        import fill, { all, WIDTH, Side, Row, hidden } from "./lib";
        import { map } from "rxjs/operators";
        import "./style.css";
        export function run() { fill(WIDTH, Side.Left); map(all.pad); hidden(); return <Row />; }
    """)
    assert found.targets("a.tsx::run") == {"lib/pad.ts::pad", "external:rxjs::operators.map"}
    assert found.targets("a.tsx::run", "references") == {
        f"lib/pad.ts::{name}" for name in ("WIDTH", "Side.Left", "pad", "Row")
    }
    assert {"lib/index.ts", "lib/pad.ts::WIDTH"} <= found.targets("a.tsx", "imports")
    assert found.targets("a.tsx", "exports") == {"a.tsx::run"}
    assert found.targets("lib/index.ts", "exports") == {"lib/pad.ts", "lib/pad.ts::pad"}
    assert found.unresolved("a.tsx") == {}


def test_a_name_from_two_export_stars_is_proven_only_if_they_agree(graph):
    found = graph("""
        === one.ts
        export function clash() {}
        export function same() {}
        === two.ts
        export function clash() {}
        export { same } from "./one";
        === index.ts
        export * from "./one";
        export * from "./two";
        === a.ts
        import { clash, same } from "./index";
        function run() { clash(); same(); }
    """)
    assert found.targets("a.ts::run") == {"one.ts::same"}
    assert found.unresolved("a.ts::run").keys() == {"clash"}


def test_commonjs(graph):
    found = graph("""
        === one.js
        var own = module.exports = class Pool { drain() {} };
        === two.js
        function pad() {}
        module.exports = { pad, trim() {} };
        === three.js
        exports.cut = function () {};
        === a.js
        const Pool = require("./one"), { pad } = require("./two"), three = require("./three");
        function run() { new Pool().drain(); pad(); require("./two").trim(); three.cut(); }
    """)
    assert found.targets("a.js::run") == {
        *("one.js::Pool", "one.js::Pool.drain", "two.js::pad", "two.js::trim", "three.js::cut")
    }
    assert found.targets("two.js", "exports") == {"two.js::pad", "two.js::trim"}


def test_tsconfig_and_workspace_packages(graph):
    found = graph("""
        === tsconfig.base.json
        { /* shared */ "compilerOptions": { "baseUrl": ".", // "paths": {}
          "paths": { "@app/*": ["missing/*", "app/src/*"], }, }, }
        === app/tsconfig.json
        { "extends": "../tsconfig.base" }
        === app/src/one.ts
        export function one() {}
        === shared/two.ts
        export function two() {}
        === packages/ui/package.json
        { "name": "@shop/ui",
          "exports": { ".": { "types": "./dist/main.d.ts" }, "./*": "./dist/*.js" } }
        === packages/ui/src/main.ts
        export function three() {}
        === packages/ui/src/forms.ts
        export function four() {}
        === app/src/a.ts
        import { one } from "@app/one";
        import { two } from "shared/two";
        import { three } from "@shop/ui";
        import { four } from "@shop/ui/forms";
        import { five } from "@app/five";
        import { six } from "../../../outside";
        function run() { one(); two(); three(); four(); five(); six(); }
    """)
    assert found.targets("app/src/a.ts::run") == {
        *("app/src/one.ts::one", "shared/two.ts::two"),
        *("packages/ui/src/main.ts::three", "packages/ui/src/forms.ts::four"),
    }
    assert found.unresolved("app/src/a.ts::run") == dict.fromkeys(("five", "six"), "missing-import")


@pytest.mark.parametrize(
    "config",
    [
        "",
        "[",
        "[]",
        '{"extends": "./tsconfig"}',
        '{"compilerOptions": {"paths": {"*": 3}, "baseUrl": 1}}',
    ],
)
def test_a_broken_tsconfig_steers_nothing(graph, config):
    found = graph({"tsconfig.json": config, "package.json": config, "a.ts": "import 'x'"})
    assert found.targets("a.ts", "imports") == {"external:x"}


def test_inline_functions_are_nodes_named_by_structure(graph):
    found = graph("""
        === a.ts
        function work() {}
        function run() {
          (() => work())();
          ((function () {}) as any)();
          (function setUp() {})();
          (function () {}).call(this);
        }
    """)
    names = ("<inline>", "<inline>~2", "setUp", "<inline>~3")
    assert found.targets("a.ts::run") == {f"a.ts::run.{name}" for name in names}
    assert found.targets("a.ts::run.<inline>") == {"a.ts::work"}


def test_evidence_is_capped_and_the_count_is_not(graph):
    [edge] = graph({"a.js": "function f() {}\n" + "f(); f();\n" * 30}).edges
    assert (edge.count, edge.lines) == (60, tuple(range(2, 22)))
