"""Prints how much the leaf count changes when a photo is flipped, turned or resized."""

import argparse
import json
from functools import partial
from pathlib import Path

import cv2
import numpy as np

import midrib
from midrib.core import defaults
from midrib.core.arrays import Rgb
from midrib.io.photos import read_frame

FOLDERS = ["leaves/strawberry", "leaves/cucumber", "leaves/arabidopsis", "seedlings"]
PHOTOS_PER_FOLDER = 5
MIN_LEAF_SHARE = 0.002  # of the photo


def resized(photo: Rgb, factor: float) -> Rgb:
    method = cv2.INTER_AREA if factor < 1 else cv2.INTER_CUBIC
    return cv2.resize(photo, None, fx=factor, fy=factor, interpolation=method)


CHANGES = {"flip": np.fliplr, "quarter_turn": np.rot90} | {
    f"{factor}x": partial(resized, factor=factor) for factor in (0.5, 2, 4)
}


def count(photo: Rgb, model: str) -> int:
    smallest = MIN_LEAF_SHARE * photo.shape[0] * photo.shape[1]
    return sum(leaf.mask.area_px > smallest for leaf in midrib.find_leaves(photo, model=model))


def stability(photos: list[Rgb], model: str) -> dict[str, float]:
    """Each photo's change, up or down, summed, in percent of all the leaves."""
    before = np.array([count(photo, model) for photo in photos])
    figures = {"leaves": int(before.sum())}
    for name, change in CHANGES.items():
        after = [count(change(photo), model) for photo in photos]
        figures[name] = round(100 * np.abs(after - before).sum() / before.sum(), 1)
    return figures


def sample(data: Path) -> list[Rgb]:
    """Photos spread evenly through each folder."""
    folders = (sorted((data / folder).glob("test/*.jpg")) for folder in FOLDERS)
    return [
        read_frame(paths[index * len(paths) // PHOTOS_PER_FOLDER]).pixels
        for paths in folders
        for index in range(PHOTOS_PER_FOLDER)
    ]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", default=defaults.LEAF_MODEL)
    args = parser.parse_args()
    print(json.dumps(stability(sample(args.data), args.model)))
