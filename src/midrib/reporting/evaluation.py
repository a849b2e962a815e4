"""The page of `midrib evaluate`: its figures, and the worst photos beside their labels."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from midrib.core.arrays import Rgb
from midrib.core.frame import Frame
from midrib.io.labels.photo import LabelledPhoto
from midrib.io.photos import read_frame
from midrib.io.predictions import Prediction
from midrib.io.provenance import Provenance
from midrib.reporting import page
from midrib.reporting.overlay import Overlay, distinct_colour
from midrib.reporting.pictures import BLADE, BRANCH_VEIN, MAIN_VEIN, OTHER

WORST_PHOTOS = 12
RANKED_BY = "sbd", "main_centre_line_f1", "good_pct"


def write_report(
    path: Path,
    metrics: dict[str, Any],
    photos: Mapping[str, tuple[LabelledPhoto, Prediction]],
    provenance: Provenance,
) -> None:
    overall = {name: value for name, value in metrics.items() if not isinstance(value, dict)}
    intervals = {name: f"{low} to {high}" for name, (low, high) in metrics["intervals"].items()}
    parts = [page.table({f"{len(photos)} photos": overall, "95% interval": intervals})]
    if len(curves := dict(metrics["pr_curves"])) > 1:
        recall = curves.pop("recall")
        lines = {name: np.c_[recall, precision] for name, precision in curves.items()}
        parts += [page.element("h2", "Precision"), page.plot("recall", lines)]
    for name, columns in ({"occlusion": metrics["by_grade"]} | metrics["by_attribute"]).items():
        parts += [page.element("h2", f"By {name}"), page.table(columns)] if columns else []

    parts.append(page.element("h2", "Worst photos: labels on the left, predictions on the right"))
    marks = {
        name: {key: figures[key] for key in RANKED_BY if figures.get(key) is not None}
        for name, figures in metrics["by_photo"].items()
    }
    for name in sorted(marks, key=lambda n: min(marks[n].values(), default=100))[:WORST_PHOTOS]:
        truth, found = photos[name]
        frame = read_frame(truth.path)
        pair = _drawn(frame, truth, Prediction()), _drawn(frame, found.as_labels(truth), found)
        caption = ", ".join([name, *(f"{key} {value}" for key, value in marks[name].items())])
        parts.append(page.picture(np.hstack(pair), caption))
    page.write_page(path, "Evaluation", parts, provenance)


def _drawn(frame: Frame, photo: LabelledPhoto, found: Prediction) -> Rgb:
    overlay = Overlay(frame)
    for number, leaf in enumerate(photo.leaves):
        overlay.region(photo.mask(leaf.segmentation), distinct_colour(number), 0.25)
    for regions, colour in (
        (photo.ignored, OTHER),
        (photo.branch_veins, BRANCH_VEIN),
        (photo.main_veins, MAIN_VEIN),
    ):
        for region in regions:
            overlay.region(photo.mask(region), colour, 0.6, outlined=False)
    for midrib in (leaf.midrib for leaf in photo.leaves if leaf.midrib is not None):
        overlay.line(midrib, MAIN_VEIN, 1)
    for cut in filter(None, (leaf["cut"] for leaf in found.cuts or [])):
        overlay.line(np.array(cut["blade"]), BLADE, 2.4)
    return overlay.pixels
