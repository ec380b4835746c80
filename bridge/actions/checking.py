"""Finding what is wrong with a Python action by reading its code, never by running it."""

import ast
import importlib.util
import symtable
from importlib.machinery import PathFinder
from pathlib import Path

from bridge.actions.definition import Action


def mistakes(action: Action) -> list[str]:
    if action.python is None:
        return []
    place, _, function = action.python.rpartition(":")
    origin = place if place.endswith(".py") else _origin(place)
    if origin is None:
        return [f"no module {place} is installed; a file's name ends in .py"]
    if not origin.endswith(".py"):
        return []  # compiled, so there is nothing to read
    try:
        source = importlib.util.decode_source(Path(origin).read_bytes())
        module = ast.parse(source, origin)
        names = symtable.symtable(source, origin, "exec").get_symbols()
    except OSError as error:
        return [f"cannot read {origin}: {error.strerror}"]
    except (SyntaxError, ValueError) as error:
        return [f"{origin} is not valid Python: {error}"]
    for node in reversed(module.body):
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef) and node.name == function:
            return [] if node.decorator_list else _misfits(node, action.arguments)
    bound = {name.get_name() for name in names if name.is_local()}
    imports_all = any(isinstance(node, ast.alias) and node.name == "*" for node in ast.walk(module))
    return [] if function in bound or imports_all else [f"{origin} has no function {function}"]


def _origin(module: str) -> str | None:
    """Walks down by hand, because `find_spec` would import the packages on the way."""
    top, *parts = module.split(".")
    spec = importlib.util.find_spec(top)
    for part in parts:
        folders = list(spec.submodule_search_locations or ()) if spec else []
        spec = PathFinder.find_spec(part, folders)
    return spec.origin if spec else None


def _misfits(function: ast.FunctionDef | ast.AsyncFunctionDef, given: tuple[str, ...]) -> list[str]:
    takes, name = function.args, function.name
    if isinstance(function, ast.AsyncFunctionDef):
        return [f"expected {name} to be a plain function, not an async one"]
    positional = [each.arg for each in takes.posonlyargs + takes.args]
    if not positional and not takes.vararg:
        return [f"expected {name} to take the context as its first parameter"]
    keywords = {each.arg: at for at, each in enumerate(takes.kwonlyargs)}
    needed = positional[1 : len(positional) - len(takes.defaults)]
    needed += [keyword for keyword, at in keywords.items() if takes.kw_defaults[at] is None]
    accepted = given if takes.kwarg else [*positional[1:], *keywords]
    return [
        *(f"{name} needs {each} among the arguments" for each in needed if each not in given),
        *(f"{name} has no parameter {each}" for each in given if each not in accepted),
    ]
