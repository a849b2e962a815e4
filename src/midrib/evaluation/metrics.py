"""The contents of `metrics.json`."""

from typing import Any

import numpy as np

from midrib.core.leaf import Grade
from midrib.evaluation import leaves, matching
from midrib.evaluation.figures import Figures
from midrib.evaluation.photo import PhotoScore, figures_of
from midrib.evaluation.repeatability import repeatability
from midrib.io.labels.groups import grouped, source_of

RESAMPLINGS = 200
MAX_ATTRIBUTE_VALUES = 50
SCENE = "scene"  # photos that share this attribute are repeated frames


def metrics(photos: list[PhotoScore]) -> dict[str, Any]:
    found = [photo.leaves for photo in photos if photo.leaves]
    grades = [grade for grade in Grade if any(grade in photo.grades for photo in found)]
    scenes = grouped(photos, lambda photo: photo.cuts and photo.truth.attributes.get(SCENE))
    cuts = [[cut for p in scene if p.cuts for cut in p.cuts.cuts] for scene in scenes.values()]
    return rounded(figures_of(photos) | (repeatability(cuts) if cuts else {})) | {
        "intervals": _intervals(photos),
        "by_attribute": _by_attribute(photos),
        "by_grade": {
            grade: rounded(leaves.detection_figures([photo.of_grade(grade) for photo in found]))
            for grade in grades
        },
        "by_photo": {photo.truth.name: rounded(figures_of([photo])) for photo in photos},
        "pr_curves": _curves(found) if found else {},
    }


def rounded(figures: Figures) -> Figures:
    return {name: value and round(value, 2) for name, value in figures.items()}


def _intervals(photos: list[PhotoScore]) -> dict[str, list[float]]:
    """95%, from resampling source images with all their augmented copies."""
    sources = list(grouped(photos, lambda photo: source_of(photo.truth)).values())
    if len(sources) < 2:
        return {}
    picks = np.random.default_rng(0).integers(len(sources), size=(RESAMPLINGS, len(sources)))
    samples = [figures_of([photo for index in row for photo in sources[index]]) for row in picks]
    values = {
        name: [value for sample in samples if (value := sample.get(name)) is not None]
        for name in figures_of(photos)
    }
    return {k: np.percentile(v, [2.5, 97.5]).round(2).tolist() for k, v in values.items() if v}


def _by_attribute(photos: list[PhotoScore]) -> dict[str, dict[str, Figures]]:
    def split(name: str) -> dict[str, list[PhotoScore]]:
        return grouped(photos, lambda photo: photo.truth.attributes.get(name))

    splits = {name: split(name) for name in sorted({n for p in photos for n in p.truth.attributes})}
    return {
        name: {
            value: rounded(figures_of(own)) | {"photos": len(own)} for value, own in parts.items()
        }
        for name, parts in splits.items()
        if 0 < len(parts) <= MAX_ATTRIBUTE_VALUES and max(map(len, parts.values())) < len(photos)
    }


def _curves(found: list[leaves.LeafScore]) -> dict[str, list[float]]:
    lines = {"recall": (100 * matching.RECALLS).round().tolist()}
    for kind in ("mask", "box"):
        if (precision := leaves.curves(found, kind)) is not None:
            lines[f"{kind}_precision50"], lines[f"{kind}_precision75"] = (
                precision[[0, 5]].round(2).tolist()
            )
    return lines
