"""Groups cotyledons into seedlings."""

from dataclasses import dataclass

import numpy as np

from midrib.core.arrays import Array
from midrib.core.veins import Midrib
from midrib.geometry.curves import unit

MAX_BASE_GAP = 0.7  # of the pair's mean length
MIN_OPENING_DEG = 95
MAX_LENGTH_RATIO = 2.2  # a partner may be foreshortened or half hidden
STALK_LENGTH = 0.12  # of a cotyledon's length


@dataclass(frozen=True)
class Seedling:
    cotyledons: tuple[int, ...]  # leaf ids: two, or one whose partner was not found
    growing_point: Array


def group(midribs: dict[int, Midrib]) -> list[Seedling]:
    """Pairs cotyledons that point away from one stem, best pair first."""
    costs = {pair: _cost(*(midribs[id] for id in pair)) for pair in _near_pairs(midribs)}
    free, seedlings = set(midribs), []
    for pair in sorted(costs, key=costs.__getitem__):
        if np.isfinite(costs[pair]) and free.issuperset(pair):
            free -= set(pair)
            seedlings.append(Seedling(pair, np.mean([midribs[id].base for id in pair], axis=0)))
    seedlings += [Seedling((id,), _stem(midribs[id])) for id in free]
    return sorted(seedlings, key=lambda seedling: seedling.cotyledons)


def _near_pairs(midribs: dict[int, Midrib]) -> list[tuple[int, int]]:
    ids = list(midribs)
    bases = np.array([complex(*midrib.base) for midrib in midribs.values()])
    lengths = np.array([midrib.length_px for midrib in midribs.values()])
    near = np.abs(bases[:, None] - bases) <= MAX_BASE_GAP * (lengths[:, None] + lengths) / 2
    return [(ids[one], ids[other]) for one, other in np.argwhere(np.triu(near, 1))]


def _stem(midrib: Midrib) -> Array:
    return np.asarray(midrib.base - STALK_LENGTH * (midrib.tip - midrib.base))


def _cost(one: Midrib, other: Midrib) -> float:
    short, long = sorted([one.length_px, other.length_px])
    size = (short + long) / 2
    alignment = float(unit(one.tip - one.base) @ unit(other.tip - other.base))
    if alignment > np.cos(np.radians(MIN_OPENING_DEG)) or long > MAX_LENGTH_RATIO * short:
        return np.inf
    return float(np.linalg.norm(_stem(one) - _stem(other))) / size + 0.2 * (1 + alignment)
