"""Makes a kernel from a seed, as a tree of templates, and finds the kernels that are one step smaller."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from math import prod
from typing import TypeVar

import regular
import templates

T = TypeVar("T")
Shape = tuple[int, int, int]

HOLE = re.compile(r"\$([a-z])")
MAX_THREADS = 4096  # frame.h has room for twice as many, since it widens the grid
MAX_HOT_THREADS = 512
MAX_DEPTH = 3


@dataclass(frozen=True)
class Node:
    """Source text whose holes hold the children. The kind is a hole's letter, or "statement"; a body has no text."""

    kind: str
    template: str = ""
    children: tuple["Node", ...] = ()

    def text(self) -> str:
        if self.kind == "b":
            return "".join(child.text() + "\n" for child in self.children)
        children = iter(self.children)
        return HOLE.sub(lambda _: next(children).text(), self.template)

    def smaller(self) -> Iterator["Node"]:
        """The larger steps come first."""
        children = self.children
        if self.kind == "b":
            for i in range(len(children)):
                yield replace(self, children=children[:i] + children[i + 1 :])
            for i, child in enumerate(children):
                for body in child.children:
                    if body.kind == "b" and not re.search(r"\b(break|continue|goto)\b", body.text()):
                        yield replace(self, children=children[:i] + body.children + children[i + 1 :])
        elif self.kind != "statement":
            simplest = {"e": "1u", "i": "1", "c": "true"}[self.kind]
            if self.template != simplest:
                yield Node(self.kind, simplest)
            yield from (child for child in children if child.kind == self.kind)
        for i, child in enumerate(children):
            for smaller in child.smaller():
                yield replace(self, children=(*children[:i], smaller, *children[i + 1 :]))


@dataclass(frozen=True)
class Kernel:
    seed: int
    block: Shape
    grid: Shape
    repeats: int  # launches with each set of arguments
    fuses: bool  # whether it may have templates.FUSED_STATEMENTS
    meanings: tuple[str, ...]  # of templates.WORDS
    body: Node

    def expand(self, text: str) -> str:
        for word, meaning in zip(templates.WORDS, self.meanings, strict=True):
            text = re.sub(rf"\b{word}\b", meaning, text)
        return text

    def definition(self, name: str) -> str:
        text, result = self.expand(self.body.text() + "FINISH;\n"), "0u"
        for variable, (declaration, part) in reversed(templates.VARIABLES.items()):
            if re.search(rf"(?<![.\w]){variable}\b", text + result):
                text = self.expand(declaration) + "\n" + text
                result = f"mix({result}, {part})" if part else result
        types = self.expand("using Index = INDEX; using Item = ITEM;")
        sizes = f"enum {{ N = {prod(self.block)}, ROWS = {prod(self.block[1:])} }};"
        return f"__global__ void {name}(PARAMETERS) {{\n{types} {sizes}\n{text.replace('RESULT', result)}}}\n"

    def launch(self, name: str) -> str:
        return f'{{"{name}", {name}, dim3{self.grid}, dim3{self.block}, {self.repeats}, {self.seed}}},\n'

    def smaller(self) -> Iterator["Kernel"]:
        plainer = [replace(self, repeats=1), replace(self, grid=(1, 1, 1))]
        for i, word in enumerate(templates.WORDS):
            plainest = getattr(templates, word)[0]
            plainer.append(replace(self, meanings=(*self.meanings[:i], plainest, *self.meanings[i + 1 :])))
        yield from (kernel for kernel in plainer if kernel != self)
        yield from (replace(self, body=body) for body in self.body.smaller())


class Together(IntEnum):
    """Which of the threads that have not returned are sure to take the same way."""

    NONE = 0
    LANES = 1
    BLOCK = 2


@dataclass(frozen=True)
class Place:
    together: Together = Together.BLOCK
    depth: int = 0
    jumps: tuple[str, ...] = ()  # those that may be taken from here


class Generator:
    """Each kernel draws on a few rows of each table only, so that they meet each other often (Groce and others,
    "Swarm testing", ISSTA 2012)."""

    def __init__(self, seed: int) -> None:
        self.seed = seed
        self.random = random.Random(seed).random  # the one method whose sequence Python promises to keep
        self.favourites: dict[str, list[str]] = {}
        self.labels = 0
        self.fuses = self.chance(0.15)
        self.is_regular = self.chance(0.45)
        self.budget = self.choose([1, 2, 3, 6] if self.is_regular else [2, 4, 7, 12])
        self.barriers = self.choose([0, 0, 0, 0, 0.2] if self.is_regular else [0, 0.2, 0.5])
        self.warp_operations = 0.35 if self.chance(0.1 if self.is_regular else 0.35) else 0
        self.returns = self.choose([0, 0.1])

    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def choose(self, choices: Sequence[T]) -> T:
        return choices[int(self.random() * len(choices))]

    def row(self, table: str) -> str:
        if table not in self.favourites:
            rows = getattr(regular if self.is_regular and hasattr(regular, table) else templates, table)
            self.favourites[table] = [self.choose(rows) for _ in range(4 + len(rows) // 10)]
        return self.choose(self.favourites[table])

    def kernel(self) -> Kernel:
        block = self.choose(templates.BLOCKS)
        is_hot = prod(block) <= MAX_HOT_THREADS and self.chance(0.1)
        most = (MAX_HOT_THREADS if is_hot else MAX_THREADS) // prod(block)
        grid = self.choose([grid for grid in templates.GRIDS if prod(grid) <= most])
        statements: list[Node] = []
        while self.budget > 0:
            statements.append(self.statement(Place()))
        meanings, body = tuple(map(self.row, templates.WORDS)), Node("b", children=tuple(statements))
        return Kernel(self.seed, block, grid, 20 if is_hot else 1, self.fuses, meanings, body)

    def value(self, kind: str, uniform: bool, depth: int) -> Node:
        """An expression, an index or a condition, with at most `depth` levels of operations."""
        uniform = uniform or kind == "u" or self.chance(0.12)
        is_leaf = depth <= 0 or self.chance(0.35)
        if kind == "i":
            leaves = "UNIFORM_INDICES" if uniform else "VARYING_INDICES"
            table = leaves if is_leaf else "INDEX_OPERATIONS"
        elif kind == "c" and depth < 0:
            return Node(kind, "(small > 9)" if uniform else "(t % 3 == 1)")
        elif kind == "c":
            table = "VARYING_CONDITIONS" if is_leaf and not uniform else "CONDITIONS"
        elif not is_leaf:
            table = "VARYING_OPERATIONS" if not uniform and self.chance(0.1) else "OPERATIONS"
        elif uniform:
            table = "CONSTANTS" if self.chance(0.3) else "UNIFORM_VALUES"
        else:
            table = "VARYING_VALUES"
        template = self.row(table)
        children = tuple(self.value(hole, uniform, depth - 1) for hole in HOLE.findall(template))
        return Node("e" if kind == "u" else kind, template, children)

    def plain(self, template: str, uniform: bool = False) -> Node:
        return Node("statement", template, tuple(self.value(hole, uniform, 2) for hole in HOLE.findall(template)))

    def statement(self, place: Place) -> Node:
        self.budget -= 1
        if place.depth < MAX_DEPTH and self.budget > 0 and self.chance(0.4):
            return self.control(place)
        if place.jumps and self.chance(0.3):
            return self.plain(f"if ($c) {self.choose(place.jumps)};", place.together > Together.NONE)
        if self.chance(self.returns):
            return self.plain(self.row("RETURNS"))
        if place.together >= Together.LANES and self.chance(self.warp_operations):
            return self.plain(self.row("WARP_STATEMENTS"))
        if place.together == Together.BLOCK and self.chance(self.barriers):
            return self.plain(self.row("BLOCK_STATEMENTS"))
        if place.together == Together.BLOCK and self.chance(0.07):
            return self.plain(self.row("UNIFORM_STATEMENTS"))
        fused = self.fuses and self.chance(0.4)
        return self.plain(self.row("FUSED_STATEMENTS" if fused else "STATEMENTS"))

    def control(self, place: Place) -> Node:
        """A branch or a loop. No thread may jump out of one that has parted it from the others."""
        table, uniform = "BRANCHES", place.together > Together.NONE
        if place.together >= Together.LANES and self.chance(self.warp_operations):
            table, uniform, place = "WARP_BRANCHES", False, Place(Together.LANES, place.depth)
        elif place.together > Together.NONE and self.chance(0.7 - self.barriers):
            uniform, place = False, Place(Together.NONE, place.depth)
        if place.together == Together.NONE and self.chance(0.15):
            table = "DIVERGENT_BRANCHES"
        elif place.together == Together.BLOCK and self.chance(0.1):
            table = "BLOCK_BRANCHES"

        self.labels += 1
        label, counter = f"label{self.labels}", f"{'j' if place.together == Together.BLOCK else 'i'}{place.depth}"
        template = re.sub(r"\bK\b", counter, self.row(table)).replace("LABEL", label)
        jumps = {"b": (), "l": ("break", "continue"), "s": ("break",), "g": (f"goto {label}",)}
        children = tuple(
            self.body(Place(place.together, place.depth + 1, place.jumps + jumps[hole]))
            if hole in jumps
            else self.value(hole, uniform, 1)
            for hole in HOLE.findall(template)
        )
        return Node("statement", template, children)

    def body(self, place: Place) -> Node:
        return Node("b", children=tuple(self.statement(place) for _ in range(self.choose([1, 1, 2, 3]))))
