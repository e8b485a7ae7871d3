"""Reads a compiled program's text: what each operation does, and how often it runs."""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple

_COMPUTATION = re.compile(r"^(ENTRY )?(%[\w.\-]+) [^\n]*\{\n(.*?)^\}", re.M | re.S)
_INSTRUCTION = re.compile(r"\s*(?:ROOT )?(%[\w.\-]+) = (.*?) ([a-z][\w\-]*)\(([^()]*)\)(.*)")
_ARRAY = re.compile(r"([a-z]+)(\d*)\[([\d,]*)\]")
_NAME = re.compile(r"%[\w.\-]+")
_CALLED = re.compile(r"(?:body|calls|to_apply|\w+_computations?)=(\{[^}]*\}|%[\w.\-]+)")
_TRIPS = re.compile(r'"known_trip_count":\{"n":"(\d+)"')
_CONTRACTED = re.compile(r'lhs_contracting_dim(?:s=\{|ensions":\[)([^\]}]*)')
_COLLECTIVES = ("all-gather", "all-reduce", "reduce-scatter", "all-to-all", "collective-permute")
_CONTROL = ("while", "conditional", "call", "async-start")
_FREE = ("parameter", "constant", "tuple", "get-tuple-element", "bitcast", "opt-barrier")
_READING_A_PART = ("dynamic-slice", "slice", "gather")
_UPDATE_OPERAND = {"dynamic-update-slice": 1, "scatter": 2}  # these write a part, in place


class Array(NamedTuple):
    shape: tuple[int, ...]
    bytes: int


class Instruction(NamedTuple):
    name: str
    results: list[Array]
    kind: str
    operands: list[str]
    attributes: str

    @property
    def bytes(self) -> int:
        return sum(array.bytes for array in self.results)

    def called(self) -> list[str]:
        return _NAME.findall(" ".join(_CALLED.findall(self.attributes)))


class Operation(NamedTuple):
    """One run of an instruction on one device."""

    instruction: Instruction
    loops: tuple[int, ...]  # the trips of the loops around it; 1 where the data decides
    flops: int = 0  # in matrix products
    memory_bytes: int = 0
    collective_bytes: int = 0  # the whole arrays, of which a device has a part before or after

    @property
    def times(self) -> int:
        return math.prod(self.loops)


Computation = dict[str, Instruction]


def operations(text: str) -> list[Operation]:
    """Every operation of a program. All branches of a condition count."""
    computations = {}
    entry = ""
    for is_entry, name, body in _COMPUTATION.findall(text):
        computations[name] = {each.name: each for each in map(_instruction, body.splitlines())}
        entry = name if is_entry else entry
    return list(_walk(computations, entry, ()))


def _instruction(line: str) -> Instruction:
    found = _INSTRUCTION.fullmatch(line)
    if not found:
        raise ValueError(f"not an instruction: {line[:200]}")
    name, results, kind, operands, attributes = found.groups()
    arrays = []
    for _, bits, sizes in _ARRAY.findall(results):
        shape = tuple(map(int, re.findall(r"\d+", sizes)))
        arrays.append(Array(shape, math.prod(shape) * int(bits or 8) // 8))
    return Instruction(name, arrays, kind, _NAME.findall(operands), attributes)


def _walk(
    computations: dict[str, Computation], name: str, loops: tuple[int, ...]
) -> Iterator[Operation]:
    own = computations[name]
    for each in own.values():
        given = [own[operand] for operand in each.operands]
        if each.kind in _FREE or each.kind.endswith("-done"):
            continue
        if each.kind in _CONTROL:
            known = _TRIPS.search(each.attributes)
            trips = int(known[1]) if known else 1
            inner = (*loops, trips) if each.kind == "while" else loops
            for called in each.called():
                yield from _walk(computations, called, inner)
        elif each.kind.startswith(_COLLECTIVES):
            yield Operation(each, loops, collective_bytes=_collective_bytes(each, given))
        elif each.kind == "fusion":
            fused = computations[each.called()[0]]
            flops = sum(_flops(part, fused) for part in fused.values())
            yield Operation(each, loops, flops, _fused_bytes(fused))
        else:
            # A library's second result is its scratch space.
            written = each.results[0].bytes if "cublas" in each.attributes else each.bytes
            moved = written + sum(operand.bytes for operand in given)
            yield Operation(each, loops, _flops(each, own), moved)


def _collective_bytes(collective: Instruction, given: list[Instruction]) -> int:
    sent = sum(operand.bytes for operand in given)
    if collective.kind == "all-gather-start":  # its results repeat its operands
        return collective.bytes - sent
    if collective.kind.startswith("all-reduce"):  # a reduce-scatter, and then an all-gather
        return 2 * sent
    return collective.bytes if collective.kind == "all-gather" else sent


def _flops(each: Instruction, own: Computation) -> int:
    contracted = _CONTRACTED.search(each.attributes)
    if not contracted:
        return 0
    left = own[each.operands[0]].results[0].shape
    depth = math.prod(left[int(axis)] for axis in re.findall(r"\d+", contracted[1]))
    return 2 * depth * math.prod(each.results[0].shape)


def _fused_bytes(fused: Computation) -> int:
    """What a fusion reads and writes. Of a sliced or updated array, only the part counts."""
    *_, root = fused.values()
    moved = root.bytes
    for each in fused.values():
        if each.kind in _UPDATE_OPERAND:
            moved += fused[each.operands[_UPDATE_OPERAND[each.kind]]].bytes - each.bytes
        if each.kind == "parameter":
            moved += min(each.bytes, _read_bytes(each, fused))
    return max(0, moved)


def _read_bytes(array: Instruction, fused: Computation) -> int:
    read = 0
    for user in fused.values():
        if array.name not in user.operands:
            continue
        is_first = user.operands[0] == array.name
        if user.kind == "bitcast":
            read += _read_bytes(user, fused)
        elif is_first and user.kind in _READING_A_PART:
            read += user.bytes
        elif not (is_first and user.kind in _UPDATE_OPERAND):
            read += array.bytes
    return read
