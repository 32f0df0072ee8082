"""Turns breakpoints' locations on and off. The breakpoints themselves are the user's, and stay as they are."""

import gdb

from . import engine, outline

STUB = "__device_stub__"  # the host's function for a kernel, which has the kernel's first line


def is_lookalike(location: gdb.BreakpointLocation) -> bool:
    """Whether a location only shares its name or line with device code."""
    return STUB in (location.function or "") or engine.is_runtime(gdb.solib_name(location.address))


def prune(point: gdb.Breakpoint) -> None:
    if point.type != gdb.BP_BREAKPOINT or not any(outline.holds(each.address) for each in point.locations):
        return
    for location in point.locations:
        if location.enabled and (outline.holds(location.address) or is_lookalike(location)):
            location.enabled = False


def watch() -> None:
    gdb.events.breakpoint_created.connect(prune)
    gdb.events.breakpoint_modified.connect(prune)


class Suspension:
    """Keeps the user's breakpoints in device code from stopping threads that are of no interest."""

    def __init__(self) -> None:
        self.locations = [
            location
            for point in gdb.breakpoints()
            if point.visible and point.type == gdb.BP_BREAKPOINT
            for location in point.locations
            if location.enabled and engine.is_kernel_code(location.address)
        ]
        self.active = False

    def set(self, active: bool) -> None:
        if active == self.active:
            return
        self.active = active
        for location in self.locations:
            if location.owner.is_valid():
                location.enabled = not active
