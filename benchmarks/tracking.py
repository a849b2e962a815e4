"""IDF1 of `midrib track` on rendered time-lapses, with the model's own masks.

python benchmarks/tracking.py [MODEL]
"""

import json
import sys
from collections import Counter

import numpy as np

import midrib
from midrib.core import defaults
from midrib.core.mask import Mask
from midrib.phenotyping.tracking import Tracker
from midrib.rendering.growth import DAYS
from midrib.rendering.kinds import SceneKind
from midrib.rendering.render import render_scene

SEEDS, PHOTOS = range(6000, 6004), 30
MISSING = range(14, 18)  # the camera is off for over a day

Frame = dict[int, Mask]


def idf1(truths: list[Frame], tracks: list[Frame]) -> float:
    """Masks match at an IoU of a half. Ids are paired greedily, so this is a lower bound."""
    shared = Counter(
        (true_id, id)
        for truth, found in zip(truths, tracks, strict=True)
        for true_id, one in truth.items()
        for id, other in found.items()
        if 3 * one.overlap_px(other) > one.area_px + other.area_px
    )
    pairs: dict[int, int] = {}
    for (true_id, id), _ in shared.most_common():
        if true_id not in pairs and id not in pairs.values():
            pairs[true_id] = id
    return 2 * sum(shared[pair] for pair in pairs.items()) / sum(map(len, truths + tracks))


def sequence(seed: int, model: str, photos: int = PHOTOS) -> float:
    tracker, truths, tracks = Tracker(), [], []
    for day in np.delete(np.arange(PHOTOS) * DAYS / PHOTOS, MISSING)[:photos]:
        scene = render_scene(SceneKind.GROWTH, seed, day=day)
        masks = [leaf.mask for leaf in midrib.find_leaves(scene.image, model=model)]
        truths.append({leaf.track: leaf.visible for leaf in scene.leaves})
        tracks.append(dict(zip(tracker.follow(masks), masks, strict=True)))
    return idf1(truths, tracks)


if __name__ == "__main__":
    scores = [round(sequence(seed, [*sys.argv, defaults.LEAF_MODEL][1]), 3) for seed in SEEDS]
    print(json.dumps({"idf1": round(float(np.mean(scores)), 3), "by_sequence": scores}))
