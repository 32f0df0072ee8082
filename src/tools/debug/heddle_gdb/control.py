"""Running and stepping one CUDA thread.

gdb already steps a fiber across a barrier, since it knows a frame by its stack. What is added here: the other
fibers that run meanwhile pass the user's breakpoints, and a thread that is waiting is first woken.
"""

from collections.abc import Callable
from contextlib import ExitStack

import gdb

from . import engine, focus
from .locations import Suspension

STEPS = ("next", "step", "nexti", "stepi", "finish", "until", "advance")
RESUMPTIONS = ("continue", "jump", "signal", "detach")


class Probe(gdb.Breakpoint):
    """A breakpoint that the user does not see. It stops, silently, if its test says so."""

    def __init__(self, place: str, test: Callable[[], bool]) -> None:
        super().__init__(place, internal=True)
        self.silent = True
        self.test = test
        self.stopped = False

    def stop(self) -> bool:
        self.stopped = self.test()
        return self.stopped


def run_to(place: str, test: Callable[[], bool]) -> bool:
    """Runs, past the user's breakpoints, until the test holds at a place. False if anything else stops it."""
    focus.end_visit()
    host_thread = gdb.selected_thread()
    with ExitStack() as cleanup:
        goal = Probe(place, lambda: gdb.selected_thread() == host_thread and test())
        cleanup.callback(goal.delete)
        end_of_grid = Probe("hd_worker_leave", lambda: gdb.selected_thread() == host_thread)
        cleanup.callback(end_of_grid.delete)
        suspension = Suspension()
        suspension.set(True)
        cleanup.callback(suspension.set, False)
        said = gdb.execute("continue", to_string=True)
        if not goal.stopped:
            gdb.write(said)
        return goal.stopped


def advance(block: engine.Index, index: engine.Index, place: str) -> bool:
    """Runs until a thread is at a place. A test stops the process, so earlier blocks get one and not many."""

    def in_block() -> bool:
        launch = engine.launch()
        return launch is not None and launch.running_block() == block

    def in_thread() -> bool:
        thread = engine.running_thread()
        return thread is not None and (thread.block, thread.index) == (block, index)

    return (in_block() or run_to("hd_warp_wake", in_block)) and run_to(place, in_thread)


def wake(thread: engine.Thread, frame: gdb.Frame) -> None:
    """Runs until the thread's frame is the innermost again, and selects the frame that was selected."""
    depth = max(gdb.selected_frame().level() - frame.level(), 0)
    if not run_to(f"*{frame.pc():#x}", lambda: engine.running_thread() == thread):
        raise gdb.GdbError(f"The program stopped before {thread} could go on.")
    if depth:
        gdb.execute(f"up-silently {depth}")


class Step:
    """What lasts from a stepping command to the stop that ends it."""

    def __init__(self, thread: engine.Thread) -> None:
        self.thread = thread
        self.host_thread = gdb.selected_thread()
        self.suspension = Suspension()
        *_, kernel = (frame for frame in engine.frames() if engine.is_kernel_code(frame.pc()))
        caller = kernel.older()
        assert caller is not None
        self.end = Probe(f"*{caller.pc():#x}", self.is_running)
        self.switch = Probe("hd_context_switch", self.follow_switch) if self.suspension.locations else None

    def is_running(self) -> bool:
        return engine.running_thread() == self.thread

    def follow_switch(self) -> bool:
        if gdb.selected_thread() == self.host_thread:
            self.suspension.set(not self.is_running())
        return False

    def close(self) -> None:
        if self.end.stopped:
            gdb.write(f"[CUDA {self.thread} has ended]\n")
        self.suspension.set(False)
        self.end.delete()
        if self.switch:
            self.switch.delete()


class Stepper:
    def __init__(self) -> None:
        self.step: Step | None = None
        gdb.events.stop.connect(lambda _: self.end_step())
        gdb.events.exited.connect(lambda _: self.end_step())

    def begin_step(self) -> None:
        self.end_step()
        thread = focus.current()
        if thread is None:
            return
        frame = focus.kernel_frame()
        if frame is None:
            raise gdb.GdbError("No CUDA thread is running. Use `continue`, or choose one with `cuda thread`.")
        if focus.is_in_runtime():
            wake(thread, frame)
        self.step = Step(thread)

    def end_step(self) -> None:
        step, self.step = self.step, None
        if step:
            step.close()

    def resume(self) -> None:
        self.end_step()
        focus.end_visit()


class Hook(gdb.Command):
    """Heddle's own: runs before each command that resumes the program."""

    def __init__(self, stepper: Stepper) -> None:
        super().__init__("maintenance heddle-before", gdb.COMMAND_MAINTENANCE)
        self.stepper = stepper
        for command in STEPS + RESUMPTIONS:
            gdb.execute(f"define hook-{command}\nmaintenance heddle-before {command}\nend")

    def invoke(self, argument: str, from_tty: bool) -> None:
        if argument in STEPS:
            self.stepper.begin_step()
        else:
            self.stepper.resume()
