"""`help()` teaches: each public name explains its parameters, their defaults and its result."""

import functools
import importlib
import inspect
import re

import pytest

PACKAGES = ["", ".segment", ".sequence", ".features", ".neighbors", ".cluster", ".classify"]
PACKAGES += [".sentiment", ".compat"]


def public_callables():
    for package in PACKAGES:
        module = importlib.import_module(f"pykernel{package}")
        for name in module.__all__:
            value = getattr(module, name)
            if callable(value):
                yield name, value
            if inspect.isclass(value) and not issubclass(value, tuple | Exception):
                yield from ((f"{name}.{key}", member) for key, member in own_members(value))


def own_members(cls):
    """Its public methods and properties, but not those that scikit-learn gives it."""
    for name in dir(cls):
        owner = next(base for base in cls.__mro__ if name in vars(base))
        is_generated = re.fullmatch(r"set_\w+_request", name)
        if (
            owner.__module__.startswith("pykernel")
            and not name.startswith("_")
            and not is_generated
        ):
            member = getattr(cls, name)
            if inspect.isroutine(member) or inspect.isdatadescriptor(member) or callable(member):
                yield name, member


def section(docstring, title):
    """The unindented lines under a NumPy-style heading."""
    found = re.search(rf"^{title}\n-+\n(.*?)(?=^\w[\w ]*\n-+$|\Z)", docstring, re.M | re.S)
    return [line for line in found[1].splitlines() if line[:1].strip()] if found else []


PUBLIC = dict(public_callables())


@pytest.mark.parametrize("name", PUBLIC)
def test_help_explains_parameters_defaults_and_result(name):
    value = PUBLIC[name]
    docstring = inspect.getdoc(value)
    assert docstring
    if inspect.isdatadescriptor(value) or isinstance(value, functools.cached_property):
        return
    if inspect.isclass(value) and issubclass(value, Exception):
        return

    described = {}
    for line in section(docstring, "Parameters"):
        names, _, kind = line.partition(" : ")
        described |= dict.fromkeys((each.strip("* ") for each in names.split(",")), kind)
    signature = inspect.signature(value)
    parameters = {key: each for key, each in signature.parameters.items() if key != "self"}
    assert described.keys() == parameters.keys()
    for key, parameter in parameters.items():
        assert described[key], f"{key} has no type"
        if parameter.default is not parameter.empty:
            assert "default" in described[key], f"{key} has no default"

    if not inspect.isclass(value) and signature.return_annotation not in (None, "None"):
        assert section(docstring, "Returns") or section(docstring, "Yields")


def test_the_compiled_methods_are_among_them():
    assert {"Segmenter.cut", "CRFSegmenter.cut_batch", "CosineIndex.search"} <= PUBLIC.keys()
