"""Outlines and veins of leaves. A blade's base is at (0, 0) and its tip near (1, 0)."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from midrib.core.arrays import Array, Points
from midrib.geometry.affine import heading

STATIONS = (1 - np.cos(np.linspace(0, np.pi, 81))) / 2  # denser where the outline turns
VEIN_STEPS = np.linspace(0, 1, 13)


@dataclass(frozen=True)
class Vein:
    points: Points
    width: float  # at its start, as a share of the blade's length
    strength: float = 1.0  # contrast, relative to the midrib's


@dataclass(frozen=True)
class Blade:
    outline: Points
    veins: list[Vein]  # the midrib first

    def moved(self, move: Callable[[Points], Points]) -> Blade:
        veins = [Vein(move(vein.points), vein.width, vein.strength) for vein in self.veins]
        return Blade(move(self.outline), veins)

    def trimmed(self, keep: float) -> Blade:
        """The stump left by a straight cut across the blade."""
        return self.moved(lambda points: np.minimum(points, (keep, np.inf)))


def cotyledon(rng: Generator, stalk_length: float = 0.0) -> Blade:
    """A cucurbit's seed leaf: oval and toothless, with five or seven veins fanning out.

    Its outline narrows smoothly into the stalk, which lies before the base.
    """
    tip_power = rng.uniform(0.4, 0.85)
    widest = rng.uniform(0.36, 0.62)
    profile = _oval(tip_power * widest / (1 - widest), tip_power) / rng.uniform(1.35, 2.5) / 2
    curled = rng.random() < 0.3  # an edge rolls under, and the blade looks waisted and bent
    spot = (STATIONS - rng.uniform(0.3, 0.72)) / rng.uniform(0.09, 0.22)
    waist = rng.uniform(0, 0.55 if curled else 0.14) * np.exp(-(spot**2))
    neck, flared = rng.uniform(0.035, 0.08), rng.uniform(0.06, 0.16)
    funnel = np.interp(STATIONS, [0, flared], [neck, 0.85 * np.interp(flared, STATIONS, profile)])
    funnel *= flared >= STATIONS
    off_centre = rng.normal(0, 0.13)
    edges = [
        side * np.maximum(funnel, profile * (1 + side * off_centre) * _wobble(rng, 0.045) * dent)
        for side, dent in zip(
            rng.permutation([1, -1]), (1 - waist, 1 - waist * rng.random() / 2), strict=True
        )
    ]
    width = rng.uniform(0.012, 0.032)
    veins = [_midrib(width)]
    fan = [(0.42, 0.7, 1.0), (0.74, 0.5, 0.6), (0.9, 0.3, 0.4)][: rng.choice([2, 2, 3])]
    for edge in edges:
        for spread, reach, strength in fan:
            x = rng.uniform(0, 0.06) + VEIN_STEPS * reach * rng.uniform(0.72, 1.1)
            ease = np.minimum(1, VEIN_STEPS * rng.uniform(2, 6)) * (0.85 + 0.3 * VEIN_STEPS)
            y = np.interp(x, STATIONS, edge) * spread * ease * rng.uniform(0.8, 1.02)
            veins.append(Vein(np.c_[x, y], width * 0.75, strength * rng.uniform(0.5, 1)))
        for start in np.linspace(0.35, 0.75, rng.integers(2, 5)) + rng.normal(0, 0.03):
            side_vein = _side_vein(edge, start, rng.uniform(0.13, 0.22), 0.7)
            veins.append(Vein(side_vein, width * 0.45, rng.uniform(0.2, 0.6)))
    x = np.linspace(0, -stalk_length, 10)
    flare = rng.uniform(0.2, 0.45)
    y = edges[0][0] * (1 - flare + flare * np.exp(x / rng.uniform(0.02, 0.06)))
    outline = np.vstack([_join(edges), np.c_[x, -y], np.c_[x, y][::-1]])
    return _bent(rng, Blade(outline, veins), bow=0.075 if curled else 0.05)


@dataclass(frozen=True)
class Pinnate:
    """A species whose leaves have one midrib: round, ovate, spoon- or strap-shaped."""

    slenderness: float  # length over width
    base_power: float
    tip_power: float
    drip_tip: float
    teeth: float
    vein_pairs: int

    @classmethod
    def random(cls, rng: Generator, slenderness: tuple[float, float] = (1.0, 2.3)) -> Pinnate:
        return cls(
            slenderness=rng.uniform(*slenderness),
            base_power=rng.uniform(0.28, 0.7) if rng.random() < 0.75 else rng.uniform(0.7, 1.6),
            tip_power=rng.uniform(0.42, 1.05),
            drip_tip=rng.uniform(0, 0.7) * (rng.random() < 0.5),
            teeth=rng.uniform(0.02, 0.1) * (rng.random() < 0.35),
            vein_pairs=int(rng.integers(3, 11)),
        )

    def __call__(self, rng: Generator) -> Blade:
        profile = _oval(self.base_power * rng.uniform(0.85, 1.15), self.tip_power)
        profile *= 1 - self.drip_tip * np.clip((STATIONS - 0.7) / 0.3, 0, 1) ** 1.5
        profile *= 1 - self.teeth * (np.arange(len(STATIONS)) % 5 / 4)
        profile *= rng.uniform(0.85, 1.15) / self.slenderness / 2
        edges = [side * profile * _wobble(rng, 0.05) for side in (1, -1)]
        width = rng.uniform(0.012, 0.03) / max(1, self.slenderness / 3)
        sweep = rng.uniform(0.12, 0.3)
        veins = [_midrib(width)] + [
            Vein(_side_vein(edge, start + rng.uniform(0, 0.04), sweep, 0.92), width * 0.55, 0.75)
            for edge in edges
            for start in np.linspace(0.01, 0.75, self.vein_pairs)
        ]
        return _bent(rng, Blade(_join(edges), veins), bow=0.06)


@dataclass(frozen=True)
class Palmate:
    """A species with veins radiating from the stalk: cucumber, melon, pumpkin."""

    lobe_depth: float
    pointedness: float
    teeth: float
    breadth: float

    @classmethod
    def random(cls, rng: Generator) -> Palmate:
        deep = rng.random() < 0.15
        return cls(
            lobe_depth=rng.uniform(0.3, 0.55) if deep else rng.uniform(0.02, 0.24),
            pointedness=rng.uniform(0, 1),
            teeth=rng.uniform(0.005, 0.055),
            breadth=rng.uniform(0.68, 0.97),
        )

    def __call__(self, rng: Generator) -> Blade:
        width = rng.uniform(0.014, 0.03)
        edges, veins = [], [_midrib(width), *_twigs(rng, heading(0), width)]
        for side in (1, -1):
            lobes = np.radians([0, 48, 98, 146, 180]) + np.r_[0, rng.normal(0, 0.07, 3), 0]
            reach = self.breadth ** np.arange(5) * [1, 0.98, 0.85, 0.72, 0.55]
            reach[1:] *= rng.uniform(0.9, 1.08, 4)
            angle = np.linspace(0, np.pi, 100)
            phase = np.interp(angle, lobes, np.arange(5)) % 1
            dip = self.pointedness * np.sin(np.pi * phase) ** 0.9
            dip += (1 - self.pointedness) * (1 - np.abs(np.cos(np.pi * phase)) ** 0.8)
            radius = np.interp(angle, lobes, reach)
            radius *= 1 - self.lobe_depth * dip * np.interp(angle, [1, np.pi], [1, 0.3])
            radius *= 1 - self.teeth * (np.cumsum(rng.uniform(0.1, 0.4, 100)) % 1) * (angle > 0)
            radius *= np.clip((np.pi - angle) / rng.uniform(0.06, 0.6), 0, 1) ** 0.6
            edges.append(np.c_[radius * np.cos(angle), side * radius * np.sin(angle)])
            for lobe, length in zip(lobes[1:4], reach[1:4], strict=True):
                end = heading(side * lobe) * length * 0.93
                veins.append(Vein(VEIN_STEPS[:, None] * end, width * 0.85 * length, 0.95))
                veins += _twigs(rng, end, width * length)
        return _bent(rng, Blade(np.vstack([edges[0], edges[1][::-1]]), veins), bow=0.04)


def _oval(base_power: float, tip_power: float) -> Array:
    profile = STATIONS**base_power * (1 - STATIONS) ** tip_power
    return np.asarray(profile / profile.max())


def _wobble(rng: Generator, amount: float) -> Array:
    waves = np.sin(np.outer([4, 8, 14], STATIONS) + rng.uniform(0, 7, (3, 1)))
    return np.asarray(1 + (rng.normal(0, amount, 3) * [1, 0.6, 0.3]) @ waves)


def _join(edges: list[Array]) -> Points:
    return np.vstack([np.c_[STATIONS, edges[0]], np.c_[STATIONS, edges[1]][::-1]])


def _midrib(width: float) -> Vein:
    return Vein(np.c_[np.linspace(0, 1, 25), np.zeros(25)], width)


def _side_vein(edge: Array, start: float, sweep: float, reach: float) -> Points:
    x = np.minimum(start + sweep * VEIN_STEPS**1.2, 0.97)
    return np.asarray(np.c_[x, VEIN_STEPS * reach * np.interp(x[-1], STATIONS, edge)])


def _twigs(rng: Generator, end: Array, width: float) -> list[Vein]:
    """Side veins on either side of a straight vein from the base to `end`."""
    twigs = []
    for index, start in enumerate(np.sort(rng.uniform(0.2, 0.78, 5))):
        across = np.array([-end[1], end[0]]) * (-1) ** index * rng.uniform(0.14, 0.24)
        step = end * rng.uniform(0.25, 0.45) * (1 - start) + across * (1.25 - start)
        twigs.append(Vein(start * end + VEIN_STEPS[::3, None] * step, width * 0.5, 0.7))
    return twigs


def _bent(rng: Generator, blade: Blade, bow: float) -> Blade:
    arch, swing, skew = np.clip(rng.normal(0, 1, 3), -2, 2) * (bow, bow / 5, 0.09)

    def bend(points: Points) -> Points:
        x, y = points.T
        sideways = 4 * arch * x * (1 - np.abs(x)) + swing * np.sin(2 * np.pi * x)
        return np.stack([x + skew * y, y + sideways], axis=1)

    return blade.moved(bend)
