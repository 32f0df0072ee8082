"""Teaches gdb about Heddle's emu device. `heddle debug` loads this file; any gdb can `source` it."""

import sys
from pathlib import Path

import gdb


def start() -> None:
    if not hasattr(gdb, "BreakpointLocation"):
        raise gdb.GdbError(f"heddle: debugging kernels needs gdb 13 or later, not {gdb.VERSION}")
    if "heddle_gdb" in sys.modules:
        return
    sys.path.insert(0, str(Path(__file__).resolve().parent))
    from heddle_gdb.session import Session

    Session()


start()
