"""Sorts the browser's Python into zips. pack.mjs runs it, in Pyodide.

`library` and `book` hold what every page needs, compiled, because compiling is most of a bare
Pyodide's start. The rest is fetched when it is first imported: see fpcore/web/packages.py.
"""

import json
import marshal
import sys
from importlib import import_module
from importlib.util import MAGIC_NUMBER
from pathlib import Path, PurePath
from zipfile import ZipFile, ZipInfo

REPOSITORY, WHEELS, OUT = Path("/repository"), Path("/wheels"), Path("/out")
STANDARD_LIBRARY = next(entry for entry in sys.path if entry.endswith(".zip"))

# For the instructor's machine, or for Jupyter.
LEFT_OUT = "cli", "__main__", "setting", "systems", "marking", "__pycache__"
# What chapters import, or fpcore does when it is called, beyond what importing fpcore brings.
ALSO_NEEDED = "decimal", "statistics", "random", "struct", "IPython.lib.pretty", "encodings.cp437"
READ_AS_TEXT = "fpcore/quiz/code/unit.py", "fpcore/quiz/code/runtime.py"
LATER = {"numpy": ["numpy"], "mpmath": ["mpmath"], "markdown": ["mistune", "latex2mathml"]}


def files_in(root, folder):
    paths = (path for path in sorted((root / folder).rglob("*")) if path.is_file())
    return {
        path.relative_to(root).as_posix(): path.read_bytes()
        for path in paths
        if {*LEFT_OUT, "tests", "f2py", "include"}.isdisjoint(path.parent.parts)
        and path.suffix not in (".pyi", ".a", ".pxd")
    }


def module_of(name):
    return ".".join(PurePath(name).with_suffix("").parts).removesuffix(".__init__")


def compiled(name, source, optimize):
    """A .pyc that is never checked against its source."""
    code = compile(source, name, "exec", dont_inherit=True, optimize=optimize)
    return MAGIC_NUMBER + (1).to_bytes(4, "little") + bytes(8) + marshal.dumps(code)


def with_imported_compiled(files, optimize=0):
    packed = {}
    for name, content in files.items():
        if name.endswith(".py") and module_of(name) in sys.modules:
            packed[f"{name}c"] = compiled(name, content, optimize)
        else:
            packed[name] = content
    return packed


def write(package, files):
    with ZipFile(OUT / f"{package}.zip", "w") as archive:  # stored, as it is compressed whole
        for name, content in files.items():
            archive.writestr(ZipInfo(name), content)


def notebooks():
    """What Download starts from: each page's notebook, without its outputs."""
    read = import_module("fpcore.web.notebook_file").NotebookFile.read
    folders = [REPOSITORY / name for name in ("notebooks", "exercises", "solutions")]
    paths = (path for folder in folders for path in sorted(folder.glob("*.ipynb")))
    return {f"{path.parent.name}/{path.stem}": read(path.read_bytes()).text() for path in paths}


def pack():
    sys.dont_write_bytecode = True
    sys.path += [str(REPOSITORY), str(WHEELS)]
    import_module("fpcore.web.shell").stand_in()
    own = files_in(REPOSITORY, "fpcore")
    for module in [*ALSO_NEEDED, *(module_of(name) for name in own if name.endswith(".py"))]:
        try:
            import_module(module)
        except ModuleNotFoundError:  # it needs what a browser does not have, such as Jupyter
            own.pop(f"{module.replace('.', '/')}.py", None)

    with ZipFile(STANDARD_LIBRARY) as archive:
        standard = {name: archive.read(name) for name in archive.namelist() if name[-1] != "/"}
    zipped = {name for name, module in sys.modules.items() if ".zip" in repr(module)}
    used = {name: text for name, text in standard.items() if module_of(name) in zipped}
    write("library", with_imported_compiled(used, optimize=2))

    later = {"more": {name: text for name, text in standard.items() if name not in used}}
    for package, folders in LATER.items():
        files = {name: text for each in folders for name, text in files_in(WHEELS, each).items()}
        later[package] = files if package == "numpy" else with_imported_compiled(files)
    later["markdown"]["latex2mathml/__init__.py"] = ""  # it only asks pip for its version
    later["notebooks"] = {"book_notebooks.py": f"NOTEBOOKS = {notebooks()!r}"}
    for package, files in later.items():
        write(package, files)
    contents = LATER | {"more": [module_of(name) for name in later["more"] if name.endswith(".py")]}
    contents["notebooks"] = ["book_notebooks"]

    book = {"packages.json": json.dumps(contents)}
    # Some names are those of stand-ins, which have no file. The real modules are never run.
    real = {name for name, module in sys.modules.items() if hasattr(module, "__file__")}
    for folder in "comm", "IPython", "ipywidgets", "traitlets":
        files = files_in(WHEELS, folder).items()
        used = {name: text for name, text in files if module_of(name) in real}
        book |= with_imported_compiled(used, optimize=2)
    book |= with_imported_compiled(own) | {name: own[name] for name in READ_AS_TEXT}
    write("book", book)


if __name__ == "__main__":
    pack()
