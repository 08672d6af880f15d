"""Lists a release's public names and how each is called. Run in that release's checkout, it prints the list."""

import ast
import inspect
from enum import EnumType
from importlib import import_module
from pathlib import Path


def parameters(thing):
    """Each parameter's name, followed by = if it may be left out. Keyword-only ones follow a star."""
    if not (inspect.isfunction(thing) or inspect.ismethod(thing) or inspect.isclass(thing)) or type(thing) is EnumType:
        return None
    if hasattr(thing, "model_rebuild"):
        thing.model_rebuild()
    try:
        listed = inspect.signature(thing).parameters.values()
    except ValueError:
        return None
    named = [it for it in listed if it.kind not in (it.VAR_POSITIONAL, it.VAR_KEYWORD)]
    spelt = [it.name if it.default is it.empty else f"{it.name}=" for it in named]
    positional = sum(it.kind is not it.KEYWORD_ONLY for it in named)
    return [*spelt[:positional], "*", *spelt[positional:]]


def _defined(body):
    for node in body:
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            yield node.name, node
        elif isinstance(node, ast.Assign | ast.AnnAssign) and node.value:
            for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
                yield from ((it.id, node) for it in ast.walk(target) if isinstance(it, ast.Name))


def _lines(module, owner, body, prefix=""):
    for name, node in _defined(body):
        if not name.startswith("_") and hasattr(owner, name):
            yield " ".join([f"{module}:{prefix}{name}", *(parameters(getattr(owner, name)) or ())])
            if isinstance(node, ast.ClassDef):
                yield from _lines(module, getattr(owner, name), node.body, f"{name}.")


if __name__ == "__main__":
    for path in sorted(path for package in ("core", "handler", "infra") for path in Path(package).rglob("[!_]*.py")):
        name = ".".join(path.with_suffix("").parts)
        print(*_lines(name, import_module(name), ast.parse(path.read_text(encoding="utf-8")).body), sep="\n")
