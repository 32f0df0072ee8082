#!/usr/bin/env python3
"""Repeats Heddle's measurements of the cpu device. docs/performance.md explains them."""

import argparse
import math
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
BUILD = Path(os.environ.get("HEDDLE_BUILD", HERE.parent / "build"))
PROGRAMS = ["memory", "arithmetic", "cooperation"]
Times = dict[str, tuple[float, float]]  # by case: the milliseconds of CUDA and of OpenMP


@dataclass
class Run:
    output: str
    seconds: float
    megabytes: float  # the most that the program, or a compiler that it started, held


def run(command: Sequence[str | Path], variables: dict[str, str] | None = None, weigh: bool = False) -> Run:
    environment = {**os.environ, "HEDDLE_DEVICE": "cpu", **(variables or {})}
    with tempfile.NamedTemporaryFile("r") as usage:
        start = time.perf_counter()
        # A child of Python would inherit its peak memory.
        measured = ["time", "-f", "%M", "-o", usage.name] if weigh else []
        done = subprocess.run([*measured, *command], env=environment, stdout=subprocess.PIPE, text=True)
        seconds = time.perf_counter() - start
        if done.returncode:
            sys.exit(f"bench: {command[0]} failed")
        return Run(done.stdout, seconds, int(usage.read() or 0) / 1024)


def compile_cuda(source: Path, program: Path, *flags: str | Path) -> None:
    run([BUILD / "bin/heddle-cc", "-O2", source, *flags, "-o", program])


def build(folder: Path, embed: str | None) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    loops = folder / "loops.o"
    flags = ["-O3", f"-march={embed or 'native'}", "-fopenmp", "-fno-math-errno", "-fno-trapping-math"]
    run(["gcc", *flags, "-c", HERE / "kernels/loops.c", "-o", loops])
    openmp = run(["gcc", "-print-file-name=libgomp.so"]).output.strip()
    embedding = [f"--embed-cpu={embed}"] if embed else []
    for name in PROGRAMS:
        compile_cuda(HERE / f"kernels/{name}.cu", folder / name, loops, openmp, *embedding)
    compile_cuda(HERE / "overheads.cu", folder / "overheads", *embedding)
    (folder / "empty.cpp").write_text("#include <iostream>\nint main() {}\n")
    run(["g++", "-O2", folder / "empty.cpp", "-o", folder / "empty"])


def time_cases(folder: Path, rounds: int, cases: Sequence[str] = (), variables: dict[str, str] | None = None) -> Times:
    best: Times = {}
    for program in PROGRAMS * rounds:
        for line in run([folder / program, *cases], variables).output.splitlines():
            name, cuda, openmp = line.split()
            earlier = best.get(name, (math.inf, math.inf))
            best[name] = min(earlier[0], float(cuda)), min(earlier[1], float(openmp))
    return best


def draw(ratios: dict[str, float], path: Path) -> None:
    """Bars on a logarithmic scale, from the line where both take the same time."""
    unit, even, row = 70, 320, 18
    height = row * (len(ratios) + 3)
    shapes = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="660" height="{height}" style="font: 12px sans-serif">',
        '<rect width="100%" height="100%" fill="white"/>',
        f'<text x="{even}" y="16" text-anchor="middle">Speed of the CUDA kernel over the OpenMP loop</text>',
    ]
    for power in range(-2, 5):
        x = even + unit * power
        shapes.append(f'<path d="M{x} {row + 6}V{height - row - 4}" stroke="{"#ddd" if power else "#333"}"/>')
        shapes.append(f'<text x="{x}" y="{height - 6}" text-anchor="middle">{2**power:g}</text>')
    for place, (name, ratio) in enumerate(sorted(ratios.items(), key=lambda item: -item[1])):
        y, length = row * (place + 1) + 10, unit * math.log2(ratio)
        bar = f'x="{even + min(length, 0):.0f}" y="{y}" width="{abs(length):.0f}" height="{row - 5}"'
        shapes.append(f'<rect {bar} fill="{"#2a6fb0" if ratio >= 1 else "#d08030"}"/>')
        shapes.append(f'<text x="8" y="{y + 11}">{name}</text>')
        shapes.append(f'<text x="{even + max(length, 0) + 5:.0f}" y="{y + 11}">{ratio:.2f}</text>')
    path.write_text("\n".join([*shapes, "</svg>\n"]))


def kernels(options: argparse.Namespace) -> None:
    times = time_cases(options.folder, options.rounds)
    ratios = {name: openmp / cuda for name, (cuda, openmp) in times.items()}
    print(f"{'':16} {'CUDA ms':>9} {'OpenMP ms':>9} {'ratio':>6}")
    for name, (cuda, openmp) in times.items():
        print(f"{name:16} {cuda:9.2f} {openmp:9.2f} {ratios[name]:6.2f}")
    print(f"geometric mean of OpenMP's time over CUDA's: {statistics.geometric_mean(ratios.values()):.2f}")
    if options.chart:
        draw(ratios, options.chart)


def overheads(options: argparse.Namespace) -> None:
    def median_milliseconds(program: Path) -> float:
        return 1000 * statistics.median(run([program]).seconds for _ in range(100))

    program = options.folder / "overheads"
    print(f"launch and synchronise: {float(run([program, 'launch']).output):.2f} us")
    with tempfile.TemporaryDirectory() as cache:
        print(f"a run with a cold cache: {1000 * run([program], {'HEDDLE_CACHE': cache}).seconds:.0f} ms")
    warm, empty = median_milliseconds(program), median_milliseconds(options.folder / "empty")
    megabytes = run([program], weigh=True).megabytes
    print(f"with a warm cache: {warm:.2f} ms and {megabytes:.1f} MB; an empty C++ program: {empty:.2f} ms")
    print(f"processor time in an idle second: {float(run([program, 'idle']).output):.2f} ms")


def cores(options: argparse.Namespace) -> None:
    count = str(len(os.sched_getaffinity(0)))
    one, every = (
        time_cases(options.folder, options.rounds, ["gravity", "escape"], {"HEDDLE_THREADS": n, "OMP_NUM_THREADS": n})
        for n in ("1", count)
    )
    for name in one:
        cuda, openmp = (one[name][side] / every[name][side] for side in (0, 1))
        print(f"{name} on {count} cores over one: CUDA {cuda:.1f}, OpenMP {openmp:.1f}")


def long_kernel(steps: int) -> str:
    """A kernel with a load, a branch and some arithmetic in each step."""
    body = "".join(
        f"if (x > p[i + {k}]) x = x * {k + 2}.5f - p[i + {k + 7}]; else p[i + {k}] = x;\n" for k in range(steps)
    )
    return f"""__global__ void k(float *p) {{ int i = 4096 * blockIdx.x + threadIdx.x; float x = i;\n{body} p[i] = x; }}
        int main() {{ float *p; cudaMalloc(&p, 1 << 16); k<<<1, 64>>>(p); return cudaDeviceSynchronize(); }}\n"""


def growth(options: argparse.Namespace) -> None:
    run([options.folder / "overheads"])
    for blocks in (100_000, 1_000_000):
        done = run([options.folder / "overheads", str(blocks)], weigh=True)
        print(f"a grid of {blocks} blocks: {float(done.output) / 1000:.1f} ms, {done.megabytes:.1f} MB")
    for steps in (100, 1000):
        source, program = options.folder / "long.cu", options.folder / "long"
        source.write_text(long_kernel(steps))
        compile_cuda(source, program)
        with tempfile.TemporaryDirectory() as cache:
            done = run([program], {"HEDDLE_CACHE": cache}, weigh=True)
        print(f"the first run of a kernel of {steps} branches: {done.seconds:.2f} s, {done.megabytes:.0f} MB")


PARTS: dict[str, Callable[[argparse.Namespace], None]] = {
    part.__name__: part for part in (kernels, overheads, cores, growth)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"some of {', '.join(PARTS)}; all by default")
    parser.add_argument("--rounds", type=int, default=3, help="take the best of so many runs of each kernel")
    parser.add_argument("--chart", type=Path, metavar="FILE.svg", help="draw the kernels' ratios")
    parser.add_argument("--folder", type=Path, default=BUILD / "bench", help="where the programs go")
    parser.add_argument("--embed", metavar="ISA", help="only build, for a machine without LLVM")
    parser.add_argument("--built", action="store_true", help="use the programs that are in the folder")
    options = parser.parse_args()
    for unknown in set(options.parts) - set(PARTS):
        parser.error(f"there is no part '{unknown}'")
    options.folder = options.folder.resolve()
    if not options.built:
        build(options.folder, options.embed)
    for name in [] if options.embed else options.parts or PARTS:
        PARTS[name](options)


if __name__ == "__main__":
    main()
