"""Other programs' answers to "what does this file make public?", for symbols.py."""

import ast
import json
import re
import subprocess
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

# Pairs of a file and a name.
Symbols = set[tuple[str, str]]
Oracle = Callable[[Path, list[str]], Symbols]


def python(checkout: Path, files: list[str]) -> Symbols:
    """CPython's own parser."""
    symbols: Symbols = set()
    for path in files:
        body = list(module_level(ast.parse((checkout / path).read_bytes()).body))
        listed, is_complete = dunder_all(body)
        names = (name for statement in body for name in bound_names(statement))
        symbols.update((path, n) for n in names if n in listed or not (is_complete or n.startswith("_")))
    return symbols


def module_level(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    for node in body:
        if isinstance(node, ast.If) and ast.unparse(node.test) != "__name__ == '__main__'":
            yield from module_level(node.body + node.orelse)
        elif isinstance(node, ast.Try):
            handlers = [statement for handler in node.handlers for statement in handler.body]
            yield from module_level(node.body + handlers + node.orelse + node.finalbody)
        elif isinstance(node, ast.With):
            yield from module_level(node.body)
        else:
            yield node


def bound_names(node: ast.stmt) -> list[str]:
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
        return [node.name]
    if isinstance(node, ast.Assign | ast.AnnAssign | ast.AugAssign):
        targets = node.targets if isinstance(node, ast.Assign) else [node.target]
        parts = (part for target in targets for part in ast.walk(target))
        return [part.id for part in parts if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store)]
    return []


def dunder_all(body: list[ast.stmt]) -> tuple[set[str], bool]:
    """The names in `__all__`, and whether it exists and holds only literals."""
    assignments = (node for node in body if isinstance(node, ast.Assign | ast.AnnAssign | ast.AugAssign))
    values = [node.value for node in assignments if node.value and "__all__" in bound_names(node)]
    parts = [part for value in values for part in ast.walk(value)]
    listed = {str(part.value) for part in parts if isinstance(part, ast.Constant)}
    return listed, bool(values) and not any(isinstance(part, ast.Name) for part in parts)


def typescript(checkout: Path, files: list[str]) -> Symbols:
    """The TypeScript compiler's table of each module's exports."""
    command = ["node", str(Path(__file__).resolve().with_name("symbols_exports.cjs")), *files]
    output = subprocess.run(command, cwd=checkout, check=True, capture_output=True).stdout
    return {(path, name) for path, name in json.loads(output)}


@dataclass(frozen=True)
class Tag:
    name: str
    kind: str
    scope: str
    scope_kind: str
    is_file_scoped: bool
    # The tag's line, and the line above it.
    source: str
    above: str


def ctags(language: str, is_public: Callable[[Tag], object], *options: str) -> Oracle:
    """Universal Ctags, with a rule that picks the public top-level tags."""

    def oracle(checkout: Path, files: list[str]) -> Symbols:
        command = ["ctags", "--options=NONE", *options, f"--language-force={language}", "--sort=no"]
        command += ["--output-format=json", "--fields=+nfK", "--extras=-{anonymous}", "-f-", "-L-"]
        listing = "\n".join(files).encode()
        output = subprocess.run(command, cwd=checkout, input=listing, check=True, capture_output=True).stdout
        lines = {path: ["", *(checkout / path).read_text(errors="replace").split("\n")] for path in files}
        symbols: Symbols = set()
        for row in map(json.loads, output.splitlines()):
            text, line = lines[row["path"]], row["line"]
            context = (row.get("scope", ""), row.get("scopeKind", ""))
            name = re.split("[.:]", row["name"])[-1]
            tag = Tag(name, row["kind"], *context, row.get("file", False), text[line], text[line - 1])
            if is_public(tag):
                symbols.add((row["path"], tag.name))
        return symbols

    return oracle


def at_margin(language: str, declaration: str) -> Oracle:
    """For a language that Ctags lacks: a pattern for lines that start at the left margin."""
    options = (f"--langdef={language}", f"--regex-{language}=/^{declaration}/\\4/d,declaration/")
    return ctags(language, lambda tag: True, *options)


def rust_rule(tag: Tag) -> bool:
    is_marked = tag.source.startswith(("pub ", "pub(")) or "#[macro_export]" in tag.above
    return is_marked and not tag.scope and "cfg(test)" not in tag.above


def go_rule(tag: Tag) -> bool:
    return tag.scope_kind == "package" and tag.name[0].isupper() and not tag.source.startswith("func (")


def c_rule(tag: Tag) -> bool:
    # A macro with no value is a guard or a switch.
    is_flag = tag.kind == "macro" and re.fullmatch(r"\s*#\s*define\s+\w+\s*(/[*/].*)?", tag.source)
    is_top_level = tag.scope_kind in ("", "namespace") and "__anon" not in tag.scope
    # Ctags takes a macro call with a body, such as TEST(A, B) { … }, for a function.
    is_macro_call = tag.kind == "function" and tag.name.isupper() and tag.source.startswith(tag.name)
    is_noise = is_flag or is_macro_call or tag.kind in ("enumerator", "namespace")
    return is_top_level and not tag.is_file_scoped and not is_noise


def c_family(language: str) -> Oracle:
    """Prototypes and `extern` declarations count in headers alone."""
    in_header = ctags(language, c_rule, f"--kinds-{language}=+px")
    in_source = ctags(language, c_rule)

    def oracle(checkout: Path, files: list[str]) -> Symbols:
        headers = [path for path in files if path.endswith(".h")]
        return in_header(checkout, headers) | in_source(checkout, sorted(set(files) - set(headers)))

    return oracle


def in_namespace(tag: Tag) -> bool:
    return tag.scope_kind in ("", "namespace") and tag.kind not in ("namespace", "package", "alias")


def says_public(tag: Tag) -> bool:
    return "public" in tag.source.split()


def kotlin_rule(tag: Tag) -> bool:
    is_hidden = re.search(r"\b(private|internal)\b", tag.source.partition(tag.name)[0])
    return (
        tag.kind != "package"
        and tag.name != "<lambda>"
        and not tag.source.startswith((" ", "\t"))
        and not is_hidden
    )


def lua_rule(tag: Tag) -> bool:
    return not tag.source.startswith(("local", " ", "\t")) and not tag.name.startswith("_")


def elixir_rule(tag: Tag) -> bool:
    return tag.source.startswith(("  def ", "  defmacro ", "  defdelegate ", "  defguard "))


RUST = ctags("Rust", rust_rule)
GO = ctags("Go", go_rule)
JAVA = ctags("Java", lambda tag: not tag.scope and says_public(tag))
C = c_family("C")
CPP = c_family("C++")
CSHARP = ctags("C#", lambda tag: in_namespace(tag) and says_public(tag) and tag.kind != "method")
RUBY = ctags("Ruby", lambda tag: tag.kind == "class" and tag.scope_kind != "class")
PHP = ctags("PHP", lambda tag: in_namespace(tag) and tag.kind in ("class", "interface", "trait"))
KOTLIN = ctags("Kotlin", kotlin_rule)
SHELL = ctags("Sh", lambda tag: tag.kind == "function" and re.fullmatch(r"[^_][^=]*", tag.name))
LUA = ctags("Lua", lua_rule)
ELIXIR = ctags("Elixir", elixir_rule)
SWIFT = at_margin(
    "Swift",
    "(@[A-Za-z_]+ )*(public |open |internal |package |final |indirect )*"
    "(class|struct|enum|actor|protocol|typealias|func|let|var) ([A-Za-z][A-Za-z0-9_]*)",
)
SCALA = at_margin(
    "Scala",
    "(@[A-Za-z_]+ )*(sealed |abstract |final |case |implicit |package )*"
    "(class|trait|object|enum|type|def|val) ([A-Za-z_][A-Za-z0-9_]*)",
)
