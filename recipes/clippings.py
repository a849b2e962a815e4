"""The whole leaves, real and rendered, and the grounds that pasted scenes are made of."""

from collections.abc import Callable
from itertools import islice
from pathlib import Path

import materials
import numpy as np
import render_scenes
from PIL import Image

from midrib.core.arrays import Rgb
from midrib.core.leaf import Kind
from midrib.core.mask import Mask
from midrib.io.labels.photo import LabelledLeaf, LabelledPhoto
from midrib.io.labels.read import read_labels
from midrib.rendering.ground import bare_ground
from midrib.rendering.materials import Materials
from midrib.training.pasting import Clipping

MAX_LEAVES, MIN_GIRTH_PX = 600, 55
RENDERED_GROUNDS = 40

Test = Callable[[LabelledLeaf, Mask], bool]


def species(data: Path, work: Path) -> list[list[Clipping]]:
    """A list for each, repeated as often as it should be drawn."""

    def clipped(photos: list[LabelledPhoto], is_whole: Test) -> list[Clipping]:
        large = ((p, f) for p in photos for f in p.leaves if f.area_px >= MIN_GIRTH_PX**2)
        masks = ((p, f, p.mask(f.segmentation)) for p, f in large)
        found = (Clipping.of(p.pixels(), m) for p, f, m in masks if is_whole(f, m))
        return list(islice(found, MAX_LEAVES))

    def rendered(kind: Kind, *names: str) -> list[Clipping]:
        return clipped(
            [photo for name in names for photo in render_scenes.read(work, name)],
            lambda f, _: f.kind is kind and not f.is_trimmed and f.area_px > 0.99 * f.whole_area_px,
        )

    grape = clipped(materials.grape(data / "veins/grape/train"), lambda *_: True)
    cucumber = clipped(read_labels(data / "leaves/cucumber/train.json"), lambda f, _: f.is_whole)
    cotyledons = rendered(Kind.COTYLEDON, "close-seedlings", "seedlings")
    palmate = rendered(Kind.TRUE_LEAF, "close-canopy", "canopy", "close-seedlings", "seedlings")
    pinnate = rendered(Kind.TRUE_LEAF, "close-broadleaf", "broadleaf")
    cucurbit = palmate + cucumber * (len(palmate) // len(cucumber))
    mixed = [leaf for leaves in (grape, cucurbit[::6], cotyledons) for leaf in leaves[:200]]
    return 3 * [grape] + 2 * [cucurbit, cotyledons] + [pinnate, mixed]


def grounds(data: Path) -> list[Rgb]:
    rng = np.random.default_rng(0)
    made = (bare_ground(rng, (384, 384), Materials()).colour for _ in range(RENDERED_GROUNDS))
    real = (Image.open(path).convert("RGB") for path in sorted(data.glob("backgrounds/*/*.jpg")))
    return [*map(np.asarray, real), *((255 * g.clip(0, 1)).astype(np.uint8) for g in made)]
