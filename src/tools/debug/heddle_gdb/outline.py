"""Gives gdb the lines and variables of all device code, at addresses that no process has.

See src/compiler/debug/outline.c. A breakpoint's locations there are never inserted: locations.py sees to it.
"""

import subprocess
import tempfile
from pathlib import Path

import gdb

COMPILER = Path(__file__).resolve().parents[3] / "libexec/heddle-compiler"
FIRST_ADDRESS, SPACING = 0xC0DA << 48, 1 << 32
REGISTRATION = b"__cudaRegisterFatBinary"  # every file with an image names it


def holds(address: int | None) -> bool:
    return address is not None and address >= FIRST_ADDRESS


class Outlines:
    def __init__(self) -> None:
        self.folder = tempfile.TemporaryDirectory(prefix="heddle-debug-")
        self.loaded: dict[Path, list[Path]] = {}  # the outlines of each program or library
        self.versions: dict[Path, int] = {}
        self.count = 0
        gdb.events.new_objfile.connect(lambda event: self.read(event.new_objfile))
        gdb.events.gdb_exiting.connect(lambda _: self.folder.cleanup())
        for objfile in gdb.objfiles():
            self.read(objfile)

    def read(self, objfile: gdb.Objfile) -> None:
        """Outlines a file once, and again if it has been rebuilt."""
        path = Path(objfile.filename or "")
        if objfile.owner or not path.is_file() or self.versions.get(path) == path.stat().st_mtime_ns:
            return
        self.versions[path] = path.stat().st_mtime_ns
        if REGISTRATION not in path.read_bytes():
            return
        for stale in self.loaded.pop(path, []):
            gdb.execute(f'with confirm off -- remove-symbol-file "{stale}"', to_string=True)
        folder = Path(tempfile.mkdtemp(dir=self.folder.name))
        result = subprocess.run([COMPILER, "outline", path, folder], capture_output=True, text=True, check=False)
        if result.returncode:
            gdb.write(f"{result.stderr}heddle: the kernels of {path} are unknown until they are launched\n")
        self.loaded[path] = sorted(folder.iterdir())
        for outline in self.loaded[path]:
            self.count += 1
            address = FIRST_ADDRESS + self.count * SPACING
            gdb.execute(f'with confirm off -- add-symbol-file "{outline}" {address:#x}', to_string=True)
