"""Pastes real whole leaves over one another, and scores the estimate of what is hidden.

python benchmarks/hidden.py DATA [MODEL]
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

import midrib
from midrib.core import defaults
from midrib.core.leaf import Grade
from midrib.core.mask import Mask
from midrib.geometry import affine
from midrib.io.labels.read import read_labels

sys.path.append(str(Path(__file__).parents[1] / "recipes"))
from materials import backlit_leaf

SIZE, CELLS, GIRTH_PX = (720, 480), (3, 2), (75, 105)
HIDDEN = 0.2, 0.6
PHOTOS = 16  # of each set, with a pair of leaves in each cell

Cutout = tuple[np.ndarray, Mask]


def cutouts(data: Path) -> dict[str, list[Cutout]]:
    """From the parts that no model was trained on."""
    sets = {
        name: [
            (photo.pixels(), photo.mask(leaf.segmentation))
            for photo in read_labels(data / folder / "test.json")
            for leaf in photo.leaves
            if leaf.is_whole
        ]
        for name, folder in (("cucumber", "leaves/cucumber"), ("seedlings", "seedlings"))
    }
    grape = (np.asarray(Image.open(p)) for p in sorted(data.glob("veins/grape/test/images/*.jpg")))
    return sets | {"grape": [(photo, backlit_leaf(photo)) for photo in grape]}


def pasted(rng: np.random.Generator, leaves: list[Cutout], ground: Path) -> tuple[np.ndarray, list]:
    """The photo, and each lower leaf's visible and whole mask with the mask of the one on top."""
    photo, pairs = cv2.resize(np.asarray(Image.open(ground)), SIZE), []

    def placed(cutout: Cutout, turn: float, girth_px: float, at: np.ndarray) -> np.ndarray:
        mask = cutout[1]
        zoom, (x, y, width, height) = girth_px / np.sqrt(mask.area_px), mask.box
        centred = affine.scale(zoom, zoom) @ affine.shift(-x - width / 2, -y - height / 2)
        return affine.shift(*at) @ affine.turn(turn) @ centred

    for cell in np.ndindex(*CELLS):
        centre, way = (np.add(cell, 0.5) * SIZE) / CELLS, affine.heading(rng.uniform(0, 7))
        lower, upper = (leaves[index] for index in rng.choice(len(leaves), 2, replace=False))
        turns, girths, wanted = (
            rng.uniform(0, 7, 2),
            rng.uniform(*GIRTH_PX, 2),
            rng.uniform(*HIDDEN),
        )
        views = [placed(lower, turns[0], girths[0], centre - 25 * way), None]
        whole = affine.warp_mask(lower[1], views[0], SIZE) > 0.5
        for gap_px in range(110, -26, -2):
            views[1] = placed(upper, turns[1], girths[1], centre + gap_px * way)
            top = affine.warp_mask(upper[1], views[1], SIZE) > 0.5
            if (whole & top).sum() >= wanted * whole.sum():
                break
        for (pixels, mask), view in zip((lower, upper), views, strict=True):
            cover = affine.warp_mask(mask, view, SIZE)[..., None]
            photo = affine.warp_smoothly(pixels, view, SIZE) * cover + photo * (1 - cover)
        pairs = [(seen & ~whole & ~top, *rest) for seen, *rest in pairs] + [
            (whole & ~top, whole, top)
        ]
    return photo.astype(np.uint8), [tuple(map(Mask.tight, pair)) for pair in pairs]


def trials(data: Path, model: str, photos: int = PHOTOS) -> Iterator[tuple[str, dict]]:
    grounds = sorted(data.glob("backgrounds/soil/*.jpg"))
    for name, leaves in cutouts(data).items():
        for seed in range(photos):
            photo, pairs = pasted(np.random.default_rng(seed), leaves, grounds[seed])
            found = midrib.find_leaves(photo, model=model)
            for visible, whole, top in pairs:
                if HIDDEN[0] <= 1 - visible.area_px / whole.area_px <= HIDDEN[1]:
                    leaf, above = (_match(mask, found) for mask in (visible, top))
                    yield (
                        name,
                        leaf
                        and {
                            "whole_area_error_pct": abs(
                                leaf.whole.mask.area_px / whole.area_px - 1
                            ),
                            "visible_area_error_pct": abs(leaf.mask.area_px / whole.area_px - 1),
                            "grade_right_pct": leaf.whole.grade is Grade.MIDDLE,
                            "order_right_pct": bool(above and above.id in leaf.whole.covered_by),
                        },
                    )


def figures(rows: list[dict | None]) -> dict[str, float]:
    """Errors are medians, over the leaves that were found."""
    found = [row for row in rows if row]
    averages = {
        name: (np.median if "error" in name else np.mean)([row[name] for row in found])
        for name in found[0]
    }
    return {"leaves": len(rows), "found": len(found)} | {
        name: round(100 * float(value), 1) for name, value in averages.items()
    }


def _match(mask: Mask, found: list) -> object:
    """The leaf whose IoU with the mask is over a half."""
    close = (f for f in found if 3 * mask.overlap_px(f.mask) > mask.area_px + f.mask.area_px)
    return next(close, None)


if __name__ == "__main__":
    results = list(trials(Path(sys.argv[1]), [*sys.argv, defaults.LEAF_MODEL][2]))
    for title in [*dict(results), "all"]:
        own = [row for name, row in results if title in (name, "all")]
        print(json.dumps({"set": title} | figures(own)))
