"""What Python files import and whether they make lemmas, judged from their text alone."""

from __future__ import annotations

import ast
import os
import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from .places import KNOWN, import_folders, packages_above

_MAKERS = frozenset({"Lemma", "statement", "correction", "evidence"})
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_GUARDS = ("__name__ == '__main__'", "'__main__' == __name__")
_IMPORTS = (ast.Import, ast.ImportFrom)
_IMPORTS_VERIFY = re.compile(rb"^[^\w\n]*+(from|import)\s+verify\b", re.MULTILINE)
#: What follows each `from` or `import`, to the end of the line or of the bracket.
_IMPORT_LINES = re.compile(rb"(?:import|from)[ \t.](?:\([^)]{0,2000}|\\\r?\n|[^\n])*+")
_LARGEST = 16 * 2**20  # bytes of a file that are read


class Code:
    """Reads each file once. A file that changes `sys.path` may also import from the folders `elsewhere`."""

    def __init__(self, elsewhere: Iterable[Path] = ()) -> None:
        self._elsewhere = list(elsewhere)
        self.text, self.tree, self._imports = cache(_text), cache(self._tree), cache(self._imported)
        self._folders, self._is_file = cache(import_folders), cache(os.path.isfile)
        self._definitions, self._import_lines = cache(self._defined), cache(self._lines)

    def _tree(self, path: Path) -> ast.Module | None:
        with suppress(SyntaxError, ValueError, RecursionError, MemoryError), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.parse(self.text(path))
        return None

    def closure(self, module: Path) -> list[Path]:
        """The module, the packages that hold it, and the files near it that any of them imports."""
        folders = (*self._folders(module), *self._reach(module))
        files = [module, *(above / "__init__.py" for above in module.parents[: len(packages_above(module))])]
        seen = set(files)
        for path in files:
            files += (new := [file for file in self._imports(path, folders)[1] if file not in seen])
            seen.update(new)
        return files

    def importers(self, modules: set[Path]) -> set[Path]:
        """Those whose imports may lead to verify. A file is parsed only if it names verify or one of them."""
        found: set[Path] = set()
        words = {"verify"}
        while words:
            named = re.compile(rb"\b(%b)\b" % b"|".join(re.escape(os.fsencode(word)) for word in words))
            naming = (path for path in modules - found if named.search(self._import_lines(path)))
            more = {path for path in naming if self._imports_any(path, found)}
            packages = {path.parent for path in more if path.stem == "__init__"}
            if packages:  # whatever lies in a package runs its __init__.py
                more |= {path for path in modules - found if not packages.isdisjoint(path.parents)}
            found |= more
            words = {path.parent.name if path.stem == "__init__" else path.stem for path in more}
        return found

    def _imports_any(self, path: Path, files: set[Path]) -> bool:
        ours, imported = self._imports(path, (*path.parents, *self._reach(path)))
        return ours or not files.isdisjoint(imported)

    def _reach(self, path: Path) -> list[Path]:
        return self._elsewhere if b"sys.path" in self.text(path) else []

    def _lines(self, path: Path) -> bytes:
        return b"\n".join(_IMPORT_LINES.findall(self.text(path).replace(b"\0", b"")))

    def _imported(self, path: Path, folders: Sequence[Path]) -> tuple[bool, list[Path]]:
        """Whether the file imports verify, and the files that it imports."""
        if not (tree := self.tree(path)):
            return bool(_IMPORTS_VERIFY.search(self.text(path).replace(b"\0", b""))), []
        names: list[tuple[str, int]] = []
        for node in _statements(tree.body):
            if isinstance(node, _IMPORTS):
                stem = f"{node.module or ''}." if isinstance(node, ast.ImportFrom) else ""
                names += [(stem + alias.name, getattr(node, "level", 0)) for alias in node.names]
        files = (
            file
            for name, level in names
            if level or name.partition(".")[0] not in KNOWN
            for file in _files_of(name, path.parents[level - 1 : level] if level else folders)
        )
        ours = any(name.partition(".")[0] == "verify" and not level for name, level in names)
        return ours, list(filter(self._is_file, dict.fromkeys(files)))

    def leads_to_verify(self, module: Path) -> bool:
        return any(self._imports(path, ())[0] for path in self.closure(module))

    def makes_lemmas(self, module: Path) -> bool:
        """Whether its imports lead to verify, and its top level uses something that can make a lemma."""
        if not self.leads_to_verify(module):
            return False
        if not (tree := self.tree(module)):
            return b"lemma" in self.text(module).replace(b"\0", b"").lower()  # importing it will say why not
        for node in _statements(tree.body, on_import=True):
            if isinstance(node, _IMPORTS) and any((a.asname or a.name) == "lemma" for a in node.names):
                return True
            if _MAKERS & _words(node, on_import=True):
                return True
        makers = self._makers(module)
        return any(makers & _words(node, on_import=True) for node in _statements(tree.body, on_import=True))

    def guarded_line(self, module: Path) -> int:
        """The line of an `if __name__ == "__main__"` under which lemmas or checks are made, or 0."""
        tree = self.tree(module) if b"__main__" in self.text(module) else None
        guards = [node for node in tree.body if _is_guard(node)] if tree else []
        makers = self._makers(module) | {"step"} if guards else set()
        return next((node.lineno for node in guards if makers & _words(node)), 0)

    def _makers(self, module: Path) -> frozenset[str]:
        """`Lemma`, its methods, and each function, class or alias that mentions a maker."""
        makers, definitions = _MAKERS, [d for path in self.closure(module) for d in self._definitions(path)]
        while more := {name for name, words in definitions if name not in makers and makers & words}:
            makers |= more
        return makers

    def _defined(self, path: Path) -> list[tuple[str, set[str]]]:
        """Each name that the file defines, with the words in its definition."""
        found: list[tuple[str, set[str]]] = []
        for node in _statements(tree.body) if (tree := self.tree(path)) else ():
            if isinstance(node, (*_FUNCTIONS, ast.ClassDef)):
                found.append((node.name, _words(node)))
            elif isinstance(node, ast.ImportFrom):
                found += [(alias.asname, {alias.name}) for alias in node.names if alias.asname]
            elif isinstance(node, ast.Assign):
                called = _words(node.value.func) if isinstance(node.value, ast.Call) else set()
                found += [(name, _words(node.value) - called) for name in _words(node.targets[0])]
        return found


def _text(path: Path) -> bytes:
    with suppress(OSError), path.open("rb") as file:
        return file.read(_LARGEST)
    return b""


def _is_guard(node: ast.AST) -> bool:
    return isinstance(node, ast.If) and ast.unparse(node.test) in _GUARDS


def _statements(body: Iterable[ast.AST], on_import: bool = False) -> Iterator[ast.AST]:
    """All statements at any depth, or with `on_import` those of the top level."""
    for node in body:
        yield node
        for part in () if on_import else ("body", "orelse", "finalbody", "handlers", "cases"):
            yield from _statements(getattr(node, part, ()))


def _words(root: ast.AST, on_import: bool = False) -> set[str]:
    """The names and attributes in the code, or in the part of it that an import runs."""
    words, nodes = set(), [root]
    for node in nodes:
        words.add(getattr(node, "id", None) or getattr(node, "attr", ""))
        if on_import and isinstance(node, _FUNCTIONS):
            nodes += node.decorator_list
        elif on_import and isinstance(node, ast.If) and _is_guard(node):
            nodes += node.orelse
        else:
            nodes += ast.iter_child_nodes(node)
    return words - {""}


def _files_of(module: str, folders: Sequence[Path]) -> Iterator[Path]:
    """Where each part of a dotted name might be."""
    for place in folders:
        for part in filter(None, module.split(".")):
            yield from (place / f"{part}.py", place / part / "__init__.py")
            place = place / part
