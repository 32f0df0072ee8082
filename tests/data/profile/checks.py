"""Checks the files that `heddle profile` wrote: `checks.py CHECK FILE...`."""

import csv
import json
import sys
from pathlib import Path
from typing import Any


def kernels_of(path: str) -> dict[str, Any]:
    return {kernel["name"]: kernel for kernel in json.loads(Path(path).read_text())["kernels"]}


def counts(profile: str, table: str) -> None:
    """The counts are Nsight Compute's, and a kernel's are the sums of its lines'."""
    # NVIDIA's compiler unrolls all 45 steps of this one, and so merges the accesses of nine.
    known = {("bitonic_sort", "shared_load_conflicts"), ("bitonic_sort", "shared_store_conflicts")}
    kernels = kernels_of(profile)
    for row in csv.DictReader(Path(table).read_text().splitlines(), delimiter="\t"):
        name = row.pop("kernel")
        kernel = kernels.pop(name)
        for counter, measured in row.items():
            got = kernel["counters"][counter]
            assert got == int(measured) or (name, counter) in known, (name, counter, got, measured)
            assert got == sum(line["counters"][counter] for line in kernel["lines"])
    assert not kernels


def features(profile: str, trace: str) -> None:
    kernels = kernels_of(profile)
    constants = next(name for name in kernels if name.startswith("constants<Box<Box<int>"))
    wanted = {
        constants: {"constant_load_requests": 6, "constant_load_replays": 42, "global_store_sectors": 24},
        "contended": {"global_atomic_requests": 2, "global_atomic_sectors": 2, "atomic_collisions": 30},
        "divergent": {"divergent_branches": 31, "fp64_operations": 31 * 32, "global_load_bytes": 256},
        "local_array": {"local_load_bytes": 32 * 8, "local_store_bytes": 32 * 36},
        "either_space": {"shared_store_conflicts": 31, "global_store_sectors": 32, "barriers": 2},
        "sampling": {"global_load_requests": 0, "global_store_requests": 1},
        "locking": {"global_store_bytes": 32 * 4},
    }
    for name, counters in wanted.items():
        assert counters.items() <= kernels[name]["counters"].items(), (name, kernels[name]["counters"])
    assert kernels[constants]["launches"] == 3
    hoarding = kernels["hoarding"]
    assert (hoarding["occupancy"], hoarding["launch"]["limiter"]) == (1 / 16, "shared memory")
    findings = {(each["kernel"], each["kind"]) for each in json.loads(Path(profile).read_text())["findings"]}
    assert findings >= {
        (constants, "constant-serialization"),
        ("contended", "atomic-contention"),
        ("divergent", "divergence"),
        ("local_array", "local-memory"),
        ("either_space", "bank-conflict"),
        ("hoarding", "occupancy"),
    }, findings

    events = json.loads(Path(trace).read_text())["traceEvents"]
    named = {event["name"]: event for event in events}
    tracks = {event["tid"]: event["args"]["name"] for event in events if event["name"] == "thread_name"}
    assert tracks[named[constants]["tid"]].startswith('<b id="injected">')
    assert named["copy device to host"]["args"] == {"bytes": 4}
    assert (named["café"]["ph"], named["done"]["ph"]) == ("e", "i")
    outer, inner = named['</script>"?'], named["cudaMemcpy"]
    assert outer["ts"] < inner["ts"] < inner["ts"] + inner["dur"] < outer["ts"] + outer["dur"]


if __name__ == "__main__":
    checks: dict[str, Any] = {"counts": counts, "features": features}
    checks[sys.argv[1]](*sys.argv[2:])
