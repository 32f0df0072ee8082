"""The state of src/device/engine, read through libheddle's debug information. Nothing here changes it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import gdb

WARP_SIZE = 32
FOCUS = "heddle_focus"  # a kernel's pointer to its thread: see src/compiler/debug/locations.c

# The masks of HdWarp in which a lane can wait.
WAITS = {
    "at_barrier": "at a barrier",
    "meeting": "at a warp operation",
    "converging": "converging",
    "polling": "polling",
}
RUNNING, READY, NOT_STARTED, ENDED = "running", "ready", "not started", "ended"


def address_of(value: gdb.Value) -> gdb.Value:
    assert value.address is not None
    return value.address


class Index(NamedTuple):
    x: int
    y: int = 0
    z: int = 0

    @staticmethod
    def of(array: gdb.Value) -> "Index":
        return Index(int(array[0]), int(array[1]), int(array[2]))

    def lies_in(self, size: "Index") -> bool:
        return self.x < size.x and self.y < size.y and self.z < size.z

    def __str__(self) -> str:
        return f"({self.x},{self.y},{self.z})"


@dataclass(frozen=True)
class Thread:
    """A CUDA thread of a block that has started."""

    block: Index
    index: Index
    address: int
    fiber: gdb.Value = field(compare=False)  # an HdFiber *, so that each question reads memory anew

    @staticmethod
    def of(fiber: gdb.Value) -> "Thread":
        thread = fiber["thread"]
        return Thread(Index.of(thread["block"]["index"]), Index.of(thread["index"]), int(fiber), fiber)

    def state(self) -> str:
        warp, bit = self.fiber["warp"], 1 << int(self.fiber["lane"])
        if not int(warp["alive"]) & bit:
            return ENDED
        if not int(self.fiber["stack"]):
            return NOT_STARTED
        others = {**WAITS, "ready": READY}
        return next((state for mask, state in others.items() if int(warp[mask]) & bit), RUNNING)

    def has_frames(self) -> bool:
        return self.state() not in (NOT_STARTED, ENDED)

    def saved_stack_pointer(self) -> int:
        return int(self.fiber["context"]["stack_pointer"])

    def __str__(self) -> str:
        return f"block {self.block}, thread {self.index}"


class Launch:
    """The grid that a host thread is running."""

    def __init__(self, worker: gdb.Value) -> None:
        grid = worker["grid"]
        self.worker = worker
        self.kernel = grid["program"]["name"].string()
        self.grid_size = Index.of(grid["block"]["grid"])
        self.block_size = Index.of(grid["block"]["size"])

    def has_failed(self) -> bool:
        status = address_of(self.worker["grid"]["status"]).cast(gdb.lookup_type("int").pointer())
        return bool(int(status.dereference()) or int(self.worker["fault"]["signal"]))

    def running_block(self) -> Index | None:
        resident = self.worker["resident"]
        return Index.of(resident["block"]["index"]) if int(resident) else None

    def running_thread(self) -> Thread | None:
        """The one that the scheduler chose last."""
        resident = self.worker["resident"]
        return Thread.of(resident["running"]) if int(resident) and int(resident["running"]) else None

    def threads(self) -> Iterator[Thread]:
        """Those of the blocks that have started and not ended."""
        size, resident = self.block_size, self.worker["residents"]
        while int(resident):
            for rank in range(size.x * size.y * size.z):
                yield Thread.of(address_of(resident["warps"][rank // WARP_SIZE]["fibers"][rank % WARP_SIZE]))
            resident = resident["next"]


def is_runtime(path: str | None) -> bool:
    return Path(path or "").name.startswith("libheddle.so")


def runtime() -> gdb.Objfile | None:
    return next((objfile for objfile in gdb.objfiles() if is_runtime(objfile.filename)), None)


def worker_symbol() -> gdb.Symbol | None:
    library = runtime()
    return library.lookup_global_symbol("hd_running_worker") if library else None


def launch() -> Launch | None:
    """That of the selected host thread."""
    symbol = worker_symbol()
    if symbol is None or gdb.selected_thread() is None:
        return None
    worker = symbol.value(gdb.newest_frame())
    return Launch(worker) if int(worker) else None


def running_thread() -> Thread | None:
    current = launch()
    return current.running_thread() if current else None


def focus_symbol(address: int) -> gdb.Symbol | None:
    """That of the kernel whose code lies at an address. None for all other code."""
    path = gdb.solib_name(address)
    objfile = gdb.lookup_objfile(path) if path else None
    return objfile.lookup_global_symbol(FOCUS) if objfile else None


def is_kernel_code(address: int) -> bool:
    return focus_symbol(address) is not None


def frames() -> Iterator[gdb.Frame]:
    frame: gdb.Frame | None = gdb.newest_frame()
    while frame is not None:
        yield frame
        frame = frame.older()


def is_users(frame: gdb.Frame) -> bool:
    return frame.find_sal().symtab is not None and is_kernel_code(frame.pc())
