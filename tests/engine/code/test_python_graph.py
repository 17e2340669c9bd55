import textwrap

import pytest

POOL = """
from contextlib import contextmanager
from typing import Iterator, Self

class Connection:
    def query(self): ...
    def __enter__(self): return self

class Lock:
    def query(self): ...

class Pool:
    busy: list["Connection"]
    def __init__(self, backup: Connection | None = None):
        self.backup = backup
        self.idle = None
    def fill(self):
        self.idle = Connection()
    @property
    def spare(self): return Connection()
    @classmethod
    def open(cls) -> Self: return cls()
    async def acquire(self) -> "Connection": ...
    @contextmanager
    def lease(self) -> Iterator[Connection]: yield self.idle

DEFAULT = Pool()
"""


def queried(graph, body):
    main = "import typing, pool as db\nasync def run(pool: db.Pool, x):\n" + textwrap.indent(
        body, " "
    )
    targets = graph({"pool.py": POOL, "main.py": main}).targets("main.py::run")
    return {target for target in targets if target.endswith(".query")}


@pytest.mark.parametrize(
    "body",
    [
        "db.Connection().query()",
        "(await pool.acquire()).query()",
        "pool.backup.query()",
        "db.DEFAULT.idle.query()",
        "db.Pool.open().spare.query()",
        "[c.query() for c in pool.busy]",
        "with db.Connection() as c: c.query()",
        "with pool.lease() as c: c.query()",
        "c: typing.Optional[db.Connection] = x\nc.query()",
        "c: dict[str, db.Connection] = x\nc['a'].query()",
        "c = pool.spare if x else db.Connection()\nc.query()",
        "if (c := pool.spare): c.query()",
        "if isinstance(x, db.Connection): x.query()",
    ],
)
def test_a_receiver_is_declared_constructed_or_returned(graph, body):
    assert queried(graph, body) == {"pool.py::Connection.query"}


@pytest.mark.parametrize(
    "body",
    [
        "x.query()",
        "pool.acquire().query()",
        "c = db.Connection()\nc = db.Lock()\nc.query()",
        "c = db.Connection()\nfor c, _ in x: c.query()",
        "c = db.Connection()\n[c.query() for c in x]",
        "c = db.Connection()\nmatch x:\n case [c]: c.query()",
        "c = db.Connection()\ndef swap():\n nonlocal c\n c = x\nc.query()",
        "if not isinstance(x, db.Connection): x.query()",
        "if isinstance(x, db.Connection) or x.query(): x.query()",
    ],
)
def test_a_receiver_in_doubt_gives_no_edge(graph, body):
    assert queried(graph, body) == set()


def test_imports(graph):
    found = graph("""
        === src/shop/__init__.py
        from . import stock
        from .prices import *
        from .ship import ship
        === src/shop/prices.py
        __all__ = ["total"]
        def total(): ...
        def unlisted(): ...
        === src/shop/stock.py
        def count(): ...
        === src/shop/ship.py
        def ship(): ...
        === src/shop/json.py
        def dumps(): ...
        === src/shop/web/views.py
        import json, shop.stock
        from .. import total, ship, unlisted
        from requests import get as fetch
        def view(done):
            total(); ship(); shop.stock.count(); json.dumps(); fetch(); unlisted(); done(); len([])
        === tests/test_shop.py
        from shop.web import views
        def test_view(): views.view()
    """)
    view = "src/shop/web/views.py::view"
    assert found.targets(view) == {
        *("src/shop/prices.py::total", "src/shop/ship.py::ship", "src/shop/stock.py::count"),
        *("external:json::dumps", "external:requests::get"),
    }
    assert found.unresolved(view) == {"unlisted": "unknown-member", "done": "callback-invocation"}
    assert found.targets("tests/test_shop.py::test_view") == {view}
    assert found.targets("src/shop/prices.py", "exports") == {"src/shop/prices.py::total"}


def test_roots_from_pyproject_and_from_other_projects(graph):
    found = graph("""
        === core/pyproject.toml
        [tool.hatch.build.targets.wheel]
        packages = ["engine/core"]
        === core/engine/core/__init__.py
        def start(): ...
        === app/redis.py
        import redis
        from core import start
        def run(): start(); redis.connect()
    """)
    assert found.targets("app/redis.py::run") == {
        "core/engine/core/__init__.py::start",
        "external:redis::connect",
    }


def test_members_follow_the_method_resolution_order(graph):
    found = graph("""
        === a.py
        from typing import Generic
        from vendor import Model
        class Base:
            def save(self): ...
        class Left(Generic[T], Base): ...
        class Right(Base):
            def save(self): ...
        class Both(Left, Right):
            def save(self): super().save()
            @staticmethod
            def check(self): self.save()
        class Stored(Model, Base):
            def run(self): self.save()
    """)
    assert found.targets("a.py::Both.save") == {"a.py::Right.save"}
    assert found.targets("a.py::Both.check") == set()
    assert found.targets("a.py::Stored", "extends") == {"external:vendor::Model", "a.py::Base"}
    assert found.unresolved("a.py::Stored.run") == {"self.save": "unknown-member"}


def test_a_method_does_not_see_its_class_body(graph):
    found = graph("""
        === a.py
        LIMIT = 1
        def save(): ...
        class A:
            LIMIT = 2
            def save(self): save(LIMIT, key=self.LIMIT)
    """)
    assert found.targets("a.py::A.save") == {"a.py::save"}
    assert found.targets("a.py::A.save", "references") == {"a.py::LIMIT", "a.py::A.LIMIT"}
