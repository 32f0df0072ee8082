"""The focus is the CUDA thread whose frames and variables gdb shows: the running one, or one that it visits.

A visit changes no register. An unwinder claims that the innermost frame was called from the place where the
visited fiber waits, so the program can be resumed at any time, in any way.
"""

import itertools
from collections.abc import Iterator
from typing import Any, NamedTuple

import gdb
import gdb.unwinder
from gdb.FrameDecorator import FrameDecorator

from . import engine

# What hd_context_switch leaves on a stack, from the lowest address.
SAVED_REGISTERS = ("r15", "r14", "r13", "r12", "rbx", "rbp", "rip")
WORD = 8


class FrameId(NamedTuple):
    sp: gdb.Value
    pc: gdb.Value


def word(number: int) -> gdb.Value:
    return gdb.Value(number).cast(gdb.lookup_type("unsigned long"))


class Visit(gdb.unwinder.Unwinder):
    def __init__(self) -> None:
        super().__init__("heddle")
        self.thread: engine.Thread | None = None
        self.from_stack_pointer = 0

    def __call__(self, pending_frame: gdb.PendingFrame) -> gdb.UnwindInfo | None:
        if self.thread is None or int(pending_frame.read_register("rsp")) != self.from_stack_pointer:
            return None
        bottom = self.thread.saved_stack_pointer()
        saved = word(bottom).cast(word(0).type.pointer())
        info = pending_frame.create_unwind_info(FrameId(word(bottom), pending_frame.read_register("rip")))
        for position, register in enumerate(SAVED_REGISTERS):
            info.add_saved_register(register, saved[position])
        info.add_saved_register("rsp", word(bottom + len(SAVED_REGISTERS) * WORD))
        return info


visit = Visit()


def current() -> engine.Thread | None:
    return visit.thread or engine.running_thread()


def own_frames() -> Iterator[gdb.Frame]:
    """Those of the thread in focus."""
    if visit.thread is None:
        return engine.frames()
    return itertools.dropwhile(
        lambda frame: int(frame.read_register("rsp")) == visit.from_stack_pointer, engine.frames()
    )


def kernel_frame() -> gdb.Frame | None:
    """The innermost of them that is in the user's device code."""
    return next(filter(engine.is_users, own_frames()), None)


def is_in_runtime() -> bool:
    """Whether the thread in focus has called into libheddle, to wait or to have an access checked."""
    callees = itertools.takewhile(lambda frame: not engine.is_users(frame), own_frames())
    return any(engine.is_runtime(gdb.solib_name(frame.pc())) for frame in callees)


def point_variables_at(thread: engine.Thread, frame: gdb.Frame) -> None:
    symbol = engine.focus_symbol(frame.pc())
    if symbol is not None:
        gdb.selected_inferior().write_memory(
            int(engine.address_of(symbol.value(frame))), thread.address.to_bytes(WORD, "little")
        )


def forget_visit() -> None:
    if visit.thread is not None:
        visit.thread = None
        gdb.invalidate_cached_frames()


def move_to(thread: engine.Thread) -> gdb.Frame | None:
    """Selects and returns the innermost frame of a thread that has frames."""
    forget_visit()
    if thread.state() != engine.RUNNING:
        visit.from_stack_pointer = int(gdb.newest_frame().read_register("rsp"))
        visit.thread = thread
        gdb.invalidate_cached_frames()
    frame = kernel_frame()
    if frame is not None:
        point_variables_at(thread, frame)
        frame.select()
    return frame


def end_visit() -> None:
    """Leaves the kernel's pointer to its thread as the kernel left it."""
    if visit.thread is None:
        return
    frame, running = kernel_frame(), engine.running_thread()
    if frame is not None and running is not None:
        point_variables_at(running, frame)
    forget_visit()


class PlainFrame(FrameDecorator):
    """Named as in an unfiltered backtrace: without its parameters' types."""

    def function(self) -> str | None:
        return self.inferior_frame().name()


class Backtrace:
    """A frame filter that leaves a CUDA thread's own frames, without the scheduler's around them."""

    name, priority, enabled = "heddle", 100, True

    def filter(self, iterator: Iterator[Any]) -> Iterator[Any]:
        first = kernel_frame() if engine.launch() else None
        if first is None:
            return iterator
        start = first.level() if visit.thread else 0

        def is_shown(frame: gdb.Frame) -> bool:
            return frame.level() >= start and not engine.is_runtime(gdb.solib_name(frame.pc())) and frame.pc() != 0

        return (PlainFrame(frame) for frame in iterator if is_shown(frame.inferior_frame()))


def install() -> None:
    gdb.unwinder.register_unwinder(None, visit)
    gdb.frame_filters[Backtrace.name] = Backtrace()
