"""Stops where the checker finds something or a kernel fails, and says which CUDA thread each stop is in."""

import gdb

from . import engine, focus
from .control import Probe


def has_failed() -> bool:
    launch = engine.launch()
    return launch is not None and launch.has_failed()


def is_users_host_frame(frame: gdb.Frame) -> bool:
    return frame.find_sal().symtab is not None and not engine.is_runtime(gdb.solib_name(frame.pc()))


class Stops:
    def __init__(self) -> None:
        self.probes: list[Probe] = []
        self.announced: engine.Thread | None = None
        gdb.events.stop.connect(self.on_stop)

    def arm(self) -> None:
        """Needs libheddle to be loaded."""
        if not self.probes:
            self.probes = [Probe("hd_check_stop", lambda: True), Probe("hd_worker_leave", has_failed)]

    def announce(self, always: bool = False) -> None:
        launch, thread = engine.launch(), focus.current()
        if launch is None or thread is None or focus.kernel_frame() is None:
            self.announced = None
        elif always or thread != self.announced:
            gdb.write(f"[CUDA kernel {launch.kernel}, {thread}]\n")
            self.announced = thread

    def on_stop(self, event: gdb.StopEvent) -> None:
        focus.forget_visit()
        points = event.breakpoints if isinstance(event, gdb.BreakpointEvent) else []
        if any(probe in points for probe in self.probes):
            self.show_culprit()
        elif not any(isinstance(point, Probe) for point in points):
            self.announce()

    def show_culprit(self) -> None:
        """That is the running thread or host code; in a deadlock, the first thread that waits."""
        launch = engine.launch()
        frame = focus.kernel_frame() if launch else next(filter(is_users_host_frame, engine.frames()), None)
        if launch and frame is None:
            frame = next((focus.move_to(thread) for thread in launch.threads() if thread.has_frames()), None)
        if frame is not None:
            frame.select()
            self.announce(always=True)
            gdb.execute("frame")
