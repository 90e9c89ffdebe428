#!/usr/bin/env python3
"""Prints python_members.txt: each standard module, and then the names of its functions and of its classes' members.

Run it with the newest Python.
"""

import functools
import importlib
import inspect
import pkgutil
import re
import sys
import tokenize
from collections.abc import Iterator
from types import ModuleType

# They act when they are imported, need a display, or are seldom built upon.
LEFT_OUT = {"antigravity", "this", "idlelib", "tkinter", "turtle", "turtledemo", "curses", "ctypes", "encodings"}


def modules(name: str) -> Iterator[ModuleType]:
    try:
        module = importlib.import_module(name)
    except (ImportError, AssertionError):
        return
    yield module
    for inner in pkgutil.iter_modules(getattr(module, "__path__", [])):
        if not inner.name.startswith("_"):
            yield from modules(f"{name}.{inner.name}")


@functools.cache
def members(kind: type) -> set[str]:
    try:
        source = inspect.getsource(kind)
    except (OSError, TypeError, tokenize.TokenError):
        source = ""
    return {*vars(kind), *re.findall(r"\b(?:self|cls)\.(\w+)", source)}


def names(module: ModuleType) -> Iterator[str]:
    for name, value in vars(module).items():
        if isinstance(value, type):
            yield from (member for base in value.__mro__ for member in members(base))
        elif inspect.isroutine(value) and not name.startswith("_"):
            yield name


for top in sorted(it for it in sys.stdlib_module_names - LEFT_OUT if not it.startswith("_")):
    every = {name for module in list(modules(top)) for name in names(module)}
    found = [name for name in every if "__" not in name and name.isidentifier()]
    if found:
        print(top, *sorted(found))
