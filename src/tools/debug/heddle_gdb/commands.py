"""The `cuda` and `info cuda` commands. Each class's docstring is its help."""

import itertools
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import gdb

from . import control, engine, focus
from .engine import Index
from .stops import Stops

COORDINATES = re.compile(r"\s*(block|thread)\s*\(?\s*(\d+(?:\s*,\s*\d+){0,2})\s*\)?(?=\s|$)")


def host_threads() -> list[gdb.InferiorThread]:
    return sorted(gdb.selected_inferior().threads(), key=lambda thread: thread.num)


def require_launch() -> engine.Launch:
    """The selected host thread's launch. Failing that, selects a host thread that has one."""
    selected = gdb.selected_thread()
    for host_thread in [selected, *host_threads()] if selected else []:
        if host_thread != gdb.selected_thread():
            host_thread.switch()
        if launch := engine.launch():
            return launch
    if selected:
        selected.switch()
    raise gdb.GdbError("No kernel is running.")


def parse_thread(launch: engine.Launch, text: str) -> tuple[Index, Index, str]:
    """Reads "[block B] [thread T] REST". What is left out stays as it is in the focus."""
    now = focus.current()
    chosen = {"block": now.block if now else Index(0), "thread": now.index if now else Index(0)}
    while match := COORDINATES.match(text):
        chosen[match[1]] = Index(*map(int, match[2].split(",")))
        text = text[match.end() :]
    for kind, size in (("block", launch.grid_size), ("thread", launch.block_size)):
        if not chosen[kind].lies_in(size):
            raise gdb.GdbError(f"There is no {kind} {chosen[kind]}: the size is {size}.")
    return chosen["block"], chosen["thread"], text.strip()


@contextmanager
def focus_kept() -> Iterator[None]:
    thread, level = focus.visit.thread, gdb.selected_frame().level()
    try:
        yield
    finally:
        focus.end_visit()
        if thread:
            focus.move_to(thread)
        next(itertools.islice(engine.frames(), level, None)).select()


class Cuda(gdb.Command):
    """Show or choose the CUDA thread in focus.
    Usage: cuda [block X[,Y[,Z]]] [thread X[,Y[,Z]]]
    Expressions, backtraces and stepping commands then apply to that thread."""

    def __init__(self, stops: Stops) -> None:
        super().__init__("cuda", gdb.COMMAND_RUNNING, prefix=True)
        self.stops = stops

    def invoke(self, argument: str, from_tty: bool) -> None:
        launch = require_launch()
        block, index, rest = parse_thread(launch, argument)
        if rest:
            raise gdb.GdbError("Usage: cuda [block X[,Y[,Z]]] [thread X[,Y[,Z]]]")
        thread = next((each for each in launch.threads() if (each.block, each.index) == (block, index)), None)
        advice = f"`cuda advance block {block} thread {index}` runs to it"
        if thread is None:
            raise gdb.GdbError(f"Block {block} is not running. If it is yet to start, {advice}.")
        if thread.state() == engine.ENDED:
            raise gdb.GdbError(f"Thread {index} has ended.")
        if thread.state() == engine.NOT_STARTED:
            raise gdb.GdbError(f"Thread {index} has not started; {advice}.")
        focus.move_to(thread)
        self.stops.announce(always=True)
        gdb.execute("frame")


class Advance(gdb.Command):
    """Run until a CUDA thread reaches a line, past the breakpoints of other threads.
    Usage: cuda advance [block X[,Y[,Z]]] [thread X[,Y[,Z]]] [LOCATION]
    Without a LOCATION it is the line of the selected frame."""

    def __init__(self, stops: Stops) -> None:
        super().__init__("cuda advance", gdb.COMMAND_RUNNING, gdb.COMPLETE_LOCATION)
        self.stops = stops

    def invoke(self, argument: str, from_tty: bool) -> None:
        block, index, place = parse_thread(require_launch(), argument)
        if not place and not engine.is_users(gdb.selected_frame()):
            raise gdb.GdbError("The selected frame is not in device code, so name a location.")
        found = gdb.decode_line(place)[1] if place else [gdb.selected_frame().find_sal()]
        if found and (not place or place.isdigit()):  # the current file changes on the way
            place = f"'{found[0].symtab.filename}':{found[0].line}"
        if not control.advance(block, index, place):
            raise gdb.GdbError(f"The program stopped before block {block}, thread {index} reached {place}.")
        self.stops.announce(always=True)
        gdb.execute("frame")


class Apply(gdb.Command):
    """Run a command in each CUDA thread that has started and not ended.
    Usage: cuda apply COMMAND"""

    def __init__(self) -> None:
        super().__init__("cuda apply", gdb.COMMAND_RUNNING, gdb.COMPLETE_COMMAND)

    def invoke(self, argument: str, from_tty: bool) -> None:
        if not argument:
            raise gdb.GdbError("Usage: cuda apply COMMAND")
        launch = require_launch()
        with focus_kept():
            for thread in launch.threads():
                if not thread.has_frames() or not focus.move_to(thread):
                    continue
                try:
                    output = gdb.execute(argument, to_string=True)
                except gdb.error as error:
                    output = str(error)
                gdb.write(f"{thread}: {output.rstrip()}\n")


class InfoCuda(gdb.Command):
    """Describe what runs on the emu device."""

    def __init__(self) -> None:
        super().__init__("info cuda", gdb.COMMAND_STATUS, prefix=True)

    def invoke(self, argument: str, from_tty: bool) -> None:
        raise gdb.GdbError("Usage: info cuda kernels, or info cuda threads")


class InfoKernels(gdb.Command):
    """List the running kernels, with their shapes and the host threads that run them."""

    def __init__(self) -> None:
        super().__init__("info cuda kernels", gdb.COMMAND_STATUS)

    def invoke(self, argument: str, from_tty: bool) -> None:
        require_launch()
        selected = gdb.selected_thread()
        with focus_kept():
            focus.end_visit()
            for host_thread in host_threads():
                host_thread.switch()
                if launch := engine.launch():
                    gdb.write(
                        f"{'*' if host_thread == selected else ' '} {launch.kernel}: grid {launch.grid_size}, "
                        f"block {launch.block_size}, on host thread {host_thread.num}\n"
                    )
            selected.switch()


class InfoThreads(gdb.Command):
    """List the CUDA threads of the running blocks. Neighbors in one state at one line share a row."""

    def __init__(self) -> None:
        super().__init__("info cuda threads", gdb.COMMAND_STATUS)

    def invoke(self, argument: str, from_tty: bool) -> None:
        launch = require_launch()
        in_focus = focus.current()

        def describe(thread: engine.Thread) -> tuple[Index, str, str]:
            frame = focus.move_to(thread) if thread.has_frames() else None
            place = frame.find_sal() if frame else None
            return thread.block, thread.state(), f"{Path(place.symtab.filename).name}:{place.line}" if place else ""

        rows = [("", "Block", "Threads", "Count", "State", "Line")]
        with focus_kept():
            for (block, state, line), group in itertools.groupby(launch.threads(), describe):
                threads = list(group)
                span = f"{threads[0].index} to {threads[-1].index}" if len(threads) > 1 else str(threads[0].index)
                rows.append(("*" if in_focus in threads else "", str(block), span, str(len(threads)), state, line))
        widths = [max(len(cell) for cell in column) for column in zip(*rows, strict=True)]
        for row in rows:
            gdb.write("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip() + "\n")


def install(stops: Stops) -> None:
    Cuda(stops)
    Advance(stops)
    Apply()
    InfoCuda()
    InfoKernels()
    InfoThreads()
