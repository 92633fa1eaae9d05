"""The packages import each other in one direction, as docs/architecture.md says."""

import ast
import graphlib
import re
from collections import Counter
from pathlib import Path

import pykernel

COMPILED = ("_core", "_arrays")
ROOT = Path(pykernel.__file__).parent
LAYERS = (
    "tables sequence segment features neighbors cluster classify topics sentiment report compat cli"
)
EXPORT = ("pykernel.cluster", "pykernel.topics.clusterer")  # only so that users find it there


def module_name(path):
    parts = path.relative_to(ROOT.parent).with_suffix("").parts
    return ".".join(parts[:-1] if parts[-1] == "__init__" else parts)


MODULES = {module_name(path): path for path in ROOT.rglob("*.py")}


def imports(node):
    """The modules that some code imports when it runs, at once or inside a function."""
    if isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING":
        return {name for other in node.orelse for name in imports(other)}
    if isinstance(node, ast.ImportFrom):
        names = (f"{node.module}.{each.name}" for each in node.names if each.name not in COMPILED)
        return {name if name in MODULES else node.module for name in names} & MODULES.keys()
    return {name for child in ast.iter_child_nodes(node) for name in imports(child)}


GRAPH = {name: imports(ast.parse(path.read_bytes())) for name, path in MODULES.items()}


def layer(module):
    package = f"{module}.".split(".")[1]
    return LAYERS.split().index(package) if package in LAYERS.split() else None


def test_no_package_imports_a_later_one():
    edges = [(name, other) for name, others in GRAPH.items() for other in others]
    between_layers = [(a, b) for a, b in edges if None not in (layer(a), layer(b))]
    assert between_layers
    assert [(a, b) for a, b in between_layers if layer(a) < layer(b)] == [EXPORT]


def test_no_modules_import_each_other():
    # The drop-ins mirror their originals' modules, cycles and all.
    own = {name: others for name, others in GRAPH.items() if ".compat" not in name}
    order = list(graphlib.TopologicalSorter(own).static_order())  # raises on a cycle
    assert "pykernel.classify.training" in order


def test_no_two_headers_define_one_type():
    """The linker would silently give both the methods of one."""
    headers = [*(Path(__file__).parents[1] / "csrc").rglob("*.hpp")]
    names = Counter()
    for path in headers:
        source = path.read_text(encoding="utf-8")
        namespace = re.search(r"^namespace ([\w:]+) \{", source, re.MULTILINE)[1]
        types = re.findall(r"^(?:class|struct) (\w+) [^;]*?\{", source, re.MULTILINE)
        names.update(f"{namespace}::{name}" for name in types)
    assert [name for name, count in names.items() if count > 1] == []
    assert names["pk::Tally"] == 1
