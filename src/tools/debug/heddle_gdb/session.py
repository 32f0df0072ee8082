"""Sets up a gdb session, before or after gdb has read the program."""

import os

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
        "HEDDLE_CHECK": os.environ.get("HEDDLE_CHECK", "1"),
    }
    for name, value in variables.items():
        gdb.execute(f"set environment {name}={value}")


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
        gdb.events.new_objfile.connect(lambda _: self.meet_runtime())
        self.meet_runtime()

    def meet_runtime(self) -> None:
        if self.knows_runtime or engine.runtime() is None:
            return
        self.knows_runtime = True
        symbol = engine.worker_symbol()
        if symbol is None:
            gdb.write("heddle: libheddle has no debug information, so gdb cannot see CUDA threads\n")
            return
        self.stops.arm()
        sources = symbol.symtab.filename.rpartition(ENGINE_FOLDER)[0]
        for pattern in ("*/*.[ch]", "*/*/*.[ch]"):
            gdb.execute(f'skip -gfile "{sources}{pattern}"', to_string=True)
