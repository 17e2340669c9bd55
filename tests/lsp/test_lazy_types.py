import subprocess
import sys
from importlib.resources import files

DESCRIBE = """
import json, sys
if sys.argv[1] == "lazy":
    from memls_lsp import lazy_types
    lazy_types.import_lsprotocol()
import attrs
from lsprotocol import converters, types

converter = converters.get_converter()
if sys.argv[1] == "lazy":
    assert len(lazy_types._pending) > 500
print(types.Position(1, 2) < types.Position(1, 3), types.Hover("a") == types.Hover("a"))
message = json.loads(open(sys.argv[2]).read())
print(converter.unstructure(converter.structure(message, types.InitializeParams)))
for name, kind in types.ALL_TYPES_MAP.items():
    if isinstance(kind, type) and attrs.has(kind):
        print(name, [(f.name, f.type, f.default, bool(f.validator)) for f in attrs.fields(kind)])
"""


def test_the_classes_are_those_of_a_plain_import():
    message = str(files("pytest_lsp.clients") / "neovim_v0.11.0.json")
    lazy, plain = (
        subprocess.check_output([sys.executable, "-c", DESCRIBE, mode, message], text=True)
        for mode in ("lazy", "plain")
    )
    assert lazy.startswith("True True\n")
    assert lazy.splitlines() == plain.splitlines()
