"""The Modbus register map, which docs/robot.md lays out."""

from enum import IntEnum

import numpy as np

from midrib.io.coco import Record
from midrib.planning.travel import travel_order

MAP_VERSION = 1
TRIGGER, FIRST_CUT, CUT_SIZE, MAX_CUTS = 0, 100, 20, 400
SIZE = FIRST_CUT + MAX_CUTS * CUT_SIZE
MICRONS_PER_MM, UNIT = 1000, 10_000


class State(IntEnum):
    IDLE = 0
    BUSY = 1
    DONE = 2
    ERROR = 3


class Fault(IntEnum):
    NONE = 0
    NO_FRAME = 1
    BAD_FRAME = 2
    EXPIRED = 3
    TOO_MANY_CUTS = 4
    INTERNAL = 5


def image(sequence: int, state: State, fault: Fault, leaves: list[Record]) -> list[int]:
    """Every register but the heartbeat. `leaves` are as in cuts.json."""
    cut = [leaf for leaf in leaves if leaf["cut"]]
    if len(cut) > MAX_CUTS:
        return image(sequence, State.ERROR, Fault.TOO_MANY_CUTS, [])
    skips = sum(leaf["kind"] == "cotyledon" for leaf in leaves) - len(cut)
    words = np.zeros(SIZE, np.uint16)
    words[:7] = sequence, state, sequence, fault, len(cut), skips, MAP_VERSION
    order = travel_order(np.array([leaf["cut"]["robot"]["point_mm"] for leaf in cut]))
    for row, index in zip(words[FIRST_CUT:].reshape(-1, CUT_SIZE), order, strict=False):
        row[:] = _cut_words(sequence, cut[index])
    return words.tolist()


def _cut_words(sequence: int, leaf: Record) -> list[int]:
    pose = leaf["cut"]["robot"]
    point = np.rint(np.multiply(pose["point_mm"], MICRONS_PER_MM)).astype(">i4").view(">u2")
    vectors = [pose[name] for name in ("blade_direction", "leaf_normal", "tip_direction")]
    directions = np.rint(np.multiply(vectors, UNIT)).astype(np.int16).view(np.uint16).ravel()
    shares = (round(UNIT * leaf["cut"][name]) for name in ("keep", "removed_fraction"))
    return [sequence, leaf["id"], leaf["seedling"], *point, *directions, *shares]
