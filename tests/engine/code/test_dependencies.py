"""Whether an import means code of the workspace or an installed package."""

import json

import pytest

LISTED = {"package.json": '{"workspaces": ["packages/*", "test/*", "!packages/old"]}'}
PNPM = {"pnpm-workspace.yaml": "packages:\n  # Ours.\n  - 'test/**'\n"}


@pytest.mark.parametrize(
    ("wanted", "folder", "version", "others", "is_local"),
    [
        ("^4.3.0", "test/fixtures/debug", "0.0.1", {}, False),
        ("^4.3.0", "test/fixtures/debug", "4.3.0", {}, False),
        (None, "test/fixtures/debug", "4.3.0", {}, False),
        ("^4.3.0", "debug", "0.0.1", {}, False),
        ("^0.3.0", "debug", "0.4.0", {}, False),
        ("^4.3.0", "tools/debug", None, {}, False),
        ("^4.3.0", "vendor/debug", "4.3.0", LISTED, False),
        ("^4.3.0", "packages/old", "4.3.0", LISTED, False),
        ("^4.3.0", "packages/debug", "5.0.0", LISTED, False),
        ("npm:other@4", "debug", "4.3.0", {}, False),
        ("debug-js/debug#main", "debug", "4.3.0", {}, False),
        ("file:../debug.tgz", "debug", "4.3.0", {}, False),
        (None, "libs/debug", None, {}, True),
        ("*", "libs/debug", None, {}, True),
        ("^4.3.0", "debug", None, {}, True),
        ("^4.3.0", "libs/debug", "4.4.0", {}, True),
        ("^3.0.0 || ^4.0.0", "libs/debug", "4.4.0", {}, True),
        ("0.x", "libs/debug", "0.4.0", {}, True),
        ("^4.3.0", "packages/debug", None, LISTED, True),
        ("^4.3.0", "test/debug", "4.3.0", LISTED, True),
        ("^4.3.0", "test/deep/debug", "4.3.0", PNPM, True),
        ("*", "packages/debug", None, LISTED | {"old/package.json": '{"name": "debug"}'}, True),
        ("workspace:^", "test/debug", "0.0.1", {}, True),
        ("workspace:../libs/debug", "libs/debug", None, {}, True),
        ("file:../test/debug", "test/debug", None, {"x/package.json": '{"name": "debug"}'}, True),
        ("^4.3.0", "debug", "4.3.0", {"pnpm-workspace.yaml": "packages: ["}, True),
    ],
)
def test_a_script_dependency(graph, wanted, folder, version, others, is_local):
    files = {
        "app/package.json": json.dumps({"dependencies": {"debug": wanted}}),
        "app/src/a.js": "import 'debug'",
        f"{folder}/package.json": json.dumps({"name": "debug", "version": version}),
        f"{folder}/index.js": "",
    }
    expected = f"{folder}/index.js" if is_local else "external:debug"
    assert graph(files | others).targets("app/src/a.js", "imports") == {expected}


def test_nodes_own_module_is_no_package_of_the_workspace(graph):
    files = {"util/package.json": '{"name": "util"}', "util/index.js": ""}
    found = graph(files | {"a.js": "import 'node:util'"})
    assert found.targets("a.js", "imports") == {"external:util"}


def test_a_shared_tsconfig_speaks_of_the_folder_that_extends_it(graph):
    found = graph("""
        === tsconfig.base.json
        { "compilerOptions": { "baseUrl": "${configDir}/lib",
          "paths": { "~/*": ["${configDir}/src/*"] } } }
        === app/tsconfig.json
        { "extends": "../tsconfig.base.json" }
        === app/src/one.ts
        === app/lib/two.ts
        === app/src/deep/a.ts
        import "~/one"; import "two";
    """)
    assert found.targets("app/src/deep/a.ts", "imports") == {"app/src/one.ts", "app/lib/two.ts"}


@pytest.mark.parametrize(
    ("manifest", "text"),
    [
        ("pyproject.toml", '[project]\ndependencies = ["Redis[hiredis]>=5", "shop.core"]'),
        ("pyproject.toml", '[project.optional-dependencies]\nall = ["redis", "shop-core"]'),
        ("pyproject.toml", '[dependency-groups]\ndev = ["redis", {include-group = "x"}]'),
        ("pyproject.toml", '[tool.poetry.dependencies]\nredis = "5"\nshop-core = {path = "x"}'),
        ("pyproject.toml", '[tool.poetry.group.dev.dependencies]\nredis = "5"'),
        ("setup.cfg", "[options]\ninstall_requires =\n  shop-core\n  redis>=5"),
    ],
)
def test_a_python_dependency_is_only_the_project_of_that_name(graph, manifest, text):
    files = {
        f"api/{manifest}": text,
        "api/app/__init__.py": "",
        "api/app/sub/main.py": "import redis, shop_core, chores",
        "tools/pyproject.toml": '[project]\nname = "tools"',
        "libs/one/pyproject.toml": '[project]\nname = "shop-core"',
        "tests/data/pyproject.toml": '[project]\nname = "redis"',
    }
    local = {"libs/one/src/shop_core/__init__.py", "tools/chores.py"}
    decoys = [f"{folder}redis.py" for folder in ("", "tools/", "tests/data/", "api/app/sub/")]
    found = graph(files | dict.fromkeys([*local, *decoys, "api/redis/seed.py"], ""))
    assert found.targets("api/app/sub/main.py", "imports") == {"external:redis", *local}


def test_only_a_scripts_folder_comes_before_the_standard_library(graph):
    files = dict.fromkeys(("src/d/__init__.py", "src/d/sub/logging.py", "bin/logging.py"), "")
    found = graph(files | dict.fromkeys(("src/d/sub/m.py", "bin/m.py"), "import logging"))
    assert found.targets("src/d/sub/m.py", "imports") == {"external:logging"}
    assert found.targets("bin/m.py", "imports") == {"bin/logging.py"}


def test_what_no_folder_of_a_namespace_package_has_is_external(graph):
    found = graph("""
        === docker/seed.py
        def fill(): ...
        === src/docker/images/base.py
        def build(): ...
        === main.py
        import docker
        from docker import seed, images
        def run(): docker.from_env(); seed.fill(); images.base.build(); images.pull()
    """)
    assert found.targets("main.py::run") == {
        *("docker/seed.py::fill", "src/docker/images/base.py::build"),
        *("external:docker::from_env", "external:docker::images.pull"),
    }


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[options]\npackage_dir = =lib", "lib/shop.py"),
        ("[options]\npackage_dir =\n  other = x\n  = lib", "lib/shop.py"),
        ("[options.packages.find]\nwhere = lib", "lib/shop.py"),
        ("package_dir = =lib", "external:shop"),
    ],
)
def test_roots_from_setup_cfg(graph, text, expected):
    found = graph({"setup.cfg": text, "lib/shop.py": "", "a.py": "import shop"})
    assert found.targets("a.py", "imports") == {expected}
