"""Keeps a leaf's id from one photo of a fixed camera to the next."""

from dataclasses import dataclass, replace

import numpy as np

from midrib.core.arrays import Array
from midrib.core.mask import Mask
from midrib.geometry import masks

MAX_ABSENCE = 12  # photos that show other leaves
MAX_COST = 9.0
# A leaf's usual change between photos: of its place, in its own sizes, and of its log area.
STEP_SPREAD, GROWTH_SPREAD, USUAL_GROWTH = 0.45, 0.4, 0.1
OVERLAP_WORTH, ABSENCE_COST = 4.0, 0.35
MOMENTUM = 0.5
NEIGHBOURHOOD = 3.0  # leaf sizes within which leaves move together
MAX_SHIFT_VOTERS = 40


@dataclass(frozen=True)
class _Seen:
    mask: Mask
    place: complex
    velocity: complex = 0
    absence: int = 0


class Tracker:
    def __init__(self) -> None:
        self._tracks: dict[int, _Seen] = {}
        self._last_id = 0

    def follow(self, leaves: list[Mask]) -> list[int]:
        """The id of each leaf of the next photo. A photo without leaves, as at night, is a gap."""
        if not leaves:
            return []
        new = [_Seen(mask, complex(*masks.centroid(mask))) for mask in leaves]
        ids, old = list(self._tracks), list(self._tracks.values())
        pairs, shift = _matched(old, new) if old else ({}, 0j)
        self._tracks = {
            id: replace(_moved(seen, shift), absence=seen.absence + 1)
            for id, seen in zip(ids, old, strict=True)
            if seen.absence < MAX_ABSENCE
        }
        given = []
        for index, leaf in enumerate(new):
            if index in pairs:
                before = old[pairs[index]]
                step = (leaf.place - before.place - shift) / (1 + before.absence)
                leaf = replace(leaf, velocity=MOMENTUM * (before.velocity + step) / (1 + MOMENTUM))
            else:
                self._last_id += 1
            given.append(ids[pairs[index]] if index in pairs else self._last_id)
            self._tracks[given[-1]] = leaf
        return given


def _matched(old: list[_Seen], new: list[_Seen]) -> tuple[dict[int, int], complex]:
    """The old leaf of each new one that has one, and how far the camera was knocked."""
    trials = [
        (*_assigned(old, new, np.full(len(old), s)), s) for s in {0j, _likely_shift(old, new)}
    ]
    pairs, _, shift = max(trials, key=lambda trial: trial[1] / (1.25 if trial[2] else 1))
    if not pairs:
        return pairs, 0j
    # A pot is nudged, or a plant leans, as one: its leaves say where their neighbours went.
    starts, sizes = _places(old), np.sqrt(_areas(old))
    matched, ends = np.array(list(pairs.values())), _places(new)[list(pairs)]
    nearness = np.exp(
        -((np.abs(starts[:, None] - starts[matched]) / sizes[matched]) ** 2) / NEIGHBOURHOOD**2
    )
    nearness[matched, np.arange(len(matched))] = 0
    drift = nearness @ (ends - starts[matched] - shift) / (nearness.sum(1) + 1)
    return _assigned(old, new, shift + drift)[0], shift


def _assigned(old: list[_Seen], new: list[_Seen], shifts: Array) -> tuple[dict[int, int], float]:
    """Cheapest pair first; and how much better than no pairs that is."""
    expected = _places(old) + shifts + np.array([seen.velocity for seen in old])
    before, after = _areas(old)[:, None], _areas(new)
    steps = np.abs(expected[:, None] - _places(new)) / np.sqrt(np.maximum(before, after))
    growth = np.log(after / before) - USUAL_GROWTH
    # Heavy tails, as a leaf that is covered or uncovered changes much at once.
    costs = 3 * np.log1p((steps / STEP_SPREAD) ** 2) + 1.5 * np.log1p((growth / GROWTH_SPREAD) ** 2)
    costs += OVERLAP_WORTH + ABSENCE_COST * np.log2([[1 + seen.absence] for seen in old])
    near = np.argwhere(costs < MAX_COST + OVERLAP_WORTH).tolist()
    for one, other in near:
        mask, found = _moved(old[one], shifts[one]).mask, new[other].mask
        shared = mask.overlap_px(found) if steps[one, other] < 1.5 else 0
        costs[one, other] -= OVERLAP_WORTH * shared / np.sqrt(mask.area_px * found.area_px)
    pairs: dict[int, int] = {}
    taken, gain = set(), 0.0
    for one, other in sorted(near, key=lambda pair: costs[pair[0], pair[1]]):
        if costs[one, other] < MAX_COST and one not in taken and other not in pairs:
            pairs[other], gain = one, gain + MAX_COST - costs[one, other]
            taken.add(one)
    return pairs, gain


def _likely_shift(old: list[_Seen], new: list[_Seen]) -> complex:
    """The step that most pairs of like-sized leaves agree on."""
    old, new = (
        sorted(own, key=lambda seen: (seen.absence, -seen.mask.area_px))[:MAX_SHIFT_VOTERS]
        for own in (old, new)
    )
    steps = (_places(new) - _places(old)[:, None]).ravel()
    likeness = np.exp(-((np.log(_areas(new) / _areas(old)[:, None]) / GROWTH_SPREAD) ** 2)).ravel()
    reach_px = 0.3 * np.sqrt(np.median(_areas(new)))
    agree = (np.abs(steps[:, None] - steps) < reach_px) * likeness
    best = agree[agree.sum(1).argmax()]
    return complex(best @ steps / best.sum()) if best.sum() > 2 else 0j


def _moved(seen: _Seen, shift: complex) -> _Seen:
    if abs(shift) < 0.5:
        return seen
    x, y = seen.mask.x + round(shift.real), seen.mask.y + round(shift.imag)
    return replace(seen, mask=Mask(x, y, seen.mask.pixels), place=seen.place + shift)


def _places(leaves: list[_Seen]) -> Array:
    return np.array([leaf.place for leaf in leaves])


def _areas(leaves: list[_Seen]) -> Array:
    return np.array([leaf.mask.area_px for leaf in leaves], float)
