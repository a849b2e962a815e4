"""Looks at a photo at the scales that suit its leaves, and pools the boxes of those looks."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from midrib.core.arrays import Array, Rgb
from midrib.geometry import boxes
from midrib.geometry.orientation import Orientation
from midrib.inference.card import Preprocessing
from midrib.inference.looks import Look, Network, look_at

MAX_WORKING_PX = 2400**2
MAX_ENLARGEMENT = 2.5
MAX_TRIES = 3
CLOSER_IF_EMPTY = 1.8
SAME_ZOOM = 1.16  # a smaller change is not worth another look
SURE_SCORE = 0.55
SAME_BOX_OVERLAP = 0.66  # IoU
CENTRAL_RANK = 0.85  # rank over score of a cell near its box's centre; others score less
BEST_LEAF_PX, LEAF_PX_SPREAD = 100, 0.6  # how far a look is trusted with a leaf: log-normal


@dataclass(frozen=True)
class Survey:
    looks: list[Look]

    def trust(self, found: Array) -> Array:
        """(boxes, looks): each look's say on each box, 1 for the one whose scale suits it best."""
        zooms = np.array([look.zoom**2 for look in self.looks])
        sizes = np.sqrt(boxes.areas(found)[:, None] * zooms)
        fit = -0.5 * (np.log(sizes / BEST_LEAF_PX) / LEAF_PX_SPREAD) ** 2
        return np.exp(fit - fit.max(1, keepdims=True))

    def pool(self, min_score: float) -> tuple[Array, Array]:
        """One box a leaf, averaged over the cells that agree on it, and its mean score."""
        found = np.concatenate([look.boxes for look in self.looks])
        scores = np.concatenate([look.scores for look in self.looks])
        ranks = np.concatenate([look.ranks for look in self.looks])
        source = np.repeat(np.arange(len(self.looks)), [len(look.scores) for look in self.looks])
        trust = self.trust(found)
        say = ranks**2 * trust[np.arange(len(found)), source]
        leaders = boxes.survivors(found, ranks, min_score * CENTRAL_RANK, SAME_BOX_OVERLAP)
        leaf, voters = boxes.alike(found[leaders], found, SAME_BOX_OVERLAP)
        votes, best = say[voters] + 1e-12, np.zeros_like(trust[leaders])
        np.maximum.at(best, (leaf, source[voters]), scores[voters])
        mean = (best * trust[leaders]).sum(1) / trust[leaders].sum(1)
        score = np.minimum(mean, ranks[leaders] / CENTRAL_RANK)
        sums = np.transpose([np.bincount(leaf, votes * edges) for edges in found[voters].T])
        pooled = sums / np.bincount(leaf, votes)[:, None]
        return pooled[score >= min_score], score[score >= min_score]


def survey(
    network: Network, photo: Rgb, wanted: Preprocessing, helper: Network | None = None
) -> Survey:
    """Looks at the whole photo, then closer or further if its leaves are small or large."""
    area = photo.shape[0] * photo.shape[1]
    limit = min(MAX_ENLARGEMENT, np.sqrt(MAX_WORKING_PX / area))
    # Looking in a standard orientation gives a turned or flipped photo the same leaves.
    standard = Orientation.standard(photo)
    ways = standard, standard.mirrored()
    looks: list[Look] = []

    def affordable() -> float:
        spent = sum(look.zoom**2 for look in looks)
        return float(np.sqrt(max(0, wanted.budget_px / area - spent)))

    zoom = min(wanted.side_px / np.sqrt(area), limit)
    looks.append(look_at(network, photo, zoom, standard))
    for _ in range(MAX_TRIES - 1):
        # Small leaves get the photo's own resolution, whatever that costs.
        better = min(zoom * _correction(looks[-1], wanted), max(1, zoom, affordable()), limit)
        if 1 / SAME_ZOOM < better / zoom < SAME_ZOOM:
            break
        zoom = better
        looks.append(look_at(network, photo, zoom, ways[len(looks) % 2]))
    for factor, mirrored in wanted.more_looks:
        if zoom * factor <= min(affordable(), limit * SAME_ZOOM):
            looks.append(look_at(network, photo, zoom * factor, ways[mirrored]))
    for factor, mirrored in wanted.helper_looks:
        own_zoom = min(zoom * factor, limit * SAME_ZOOM)
        looks.append(look_at(helper or network, photo, own_zoom, ways[mirrored]))
    return Survey(looks)


def _correction(look: Look, wanted: Preprocessing) -> float:
    """The factor that would bring the typical leaf, by area, into the model's best range."""
    ranks = np.minimum(look.scores, look.ranks / CENTRAL_RANK)
    sure = look.boxes[boxes.survivors(look.boxes, ranks, SURE_SCORE, SAME_BOX_OVERLAP)]
    if not len(sure) or not wanted.leaf_px:
        return 1.0 if len(sure) else CLOSER_IF_EMPTY
    typical = boxes.typical_side_px(boxes.areas(sure * look.zoom))
    factor = float(np.clip(typical, *wanted.leaf_px) / typical)
    return 1.0 if 1 <= factor <= wanted.tolerated_zoom else factor
