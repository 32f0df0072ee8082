"""Sets up a gdb session, before or after gdb has read the program."""

import os
from pathlib import Path

import gdb

from . import commands, control, engine, focus, locations, outline
from .stops import Stops

SETTINGS = ("breakpoint pending on", "print thread-events off", "print inferior-events off")
ENGINE_FOLDER = "device/engine/"


def set_environment() -> None:
    chosen = os.environ.get("HEDDLE_DEVICE", "")
    variables = {
        "HEDDLE_DEVICE": chosen if chosen.startswith("emu") else "emu",
        "HEDDLE_DEBUG": "1",
        "HEDDLE_THREADS": "1",  # so that blocks run one after another, the same way each time
    }
    for name, value in variables.items():
        gdb.execute(f"set environment {name}={value}")


def choose_checking(program: Path) -> None:
    """The checker would report all that -deviceemu allows."""
    emulated = program.is_file() and b"__heddle_emulate" in program.read_bytes()
    gdb.execute(f"set environment HEDDLE_CHECK={os.environ.get('HEDDLE_CHECK', int(not emulated))}")


class Session:
    def __init__(self) -> None:
        set_environment()
        for setting in SETTINGS:
            gdb.execute(f"set {setting}")
        gdb.execute(f"skip -rfunction {locations.STUB}", to_string=True)
        locations.watch()
        focus.install()
        self.outlines = outline.Outlines()
        self.hook = control.Hook(control.Stepper())
        self.stops = Stops()
        commands.install(self.stops)
        self.knows_runtime = False
        gdb.events.new_objfile.connect(lambda event: self.meet(event.new_objfile))
        for objfile in gdb.objfiles():
            self.meet(objfile)

    def meet(self, objfile: gdb.Objfile) -> None:
        if objfile.filename and objfile.progspace and objfile.filename == objfile.progspace.filename:
            choose_checking(Path(objfile.filename))
        elif engine.is_runtime(objfile.filename) and not self.knows_runtime:
            self.meet_runtime()

    def meet_runtime(self) -> None:
        self.knows_runtime = True
        symbol = engine.worker_symbol()
        if symbol is None:
            gdb.write("heddle: libheddle has no debug information, so gdb cannot see CUDA threads\n")
            return
        self.stops.arm()
        sources = symbol.symtab.filename.rpartition(ENGINE_FOLDER)[0]
        for pattern in ("*/*.[ch]", "*/*/*.[ch]"):
            gdb.execute(f'skip -gfile "{sources}{pattern}"', to_string=True)
