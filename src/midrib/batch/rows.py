"""Adds the rows of the tables to a photo's result."""

from dataclasses import replace

import numpy as np

from midrib.batch.jobs import Findings
from midrib.core import defaults
from midrib.core.frame import Frame, Gauge
from midrib.geometry import affine
from midrib.io import records
from midrib.io.results import PhotoResult
from midrib.phenotyping import regions
from midrib.phenotyping.totals import totals
from midrib.phenotyping.traits import traits_of


def with_rows(
    result: PhotoResult, frame: Frame, found: Findings, outlines: list[regions.Region]
) -> PhotoResult:
    traits = [traits_of(frame, leaf, found.veins.get(leaf.id)) for leaf in found.leaves]
    if outlines:
        boxes = regions.boxes_of(outlines)
        for leaf, row in zip(found.leaves, traits, strict=True):
            row["region"] = regions.region_of(leaf.mask, outlines, boxes)
    # Doubtful leaves may overlap others, so they are in no sum.
    sure = [r for f, r in zip(found.leaves, traits, strict=True) if f.score >= defaults.MIN_SCORE]
    has_gauge = bool(frame.gauge)
    plants = [
        {"region": name} | totals([r for r in sure if r["region"] == name], area_px, has_gauge)
        for name, area_px in regions.areas_px(outlines).items()
    ]
    ground_px = np.prod(frame.size) if frame.opaque is None else np.count_nonzero(frame.opaque)
    facts = result.facts | totals(sure, max(int(ground_px), 1), has_gauge)
    if frame.gauge is Gauge.SCALE and frame.to_mm is not None:
        facts["mm_per_px"] = round(affine.magnification(frame.to_mm), 6)
    leaves = [
        records.leaf_record(leaf, frame.size) | records.whole_record(leaf, frame.size)
        for leaf in found.leaves
    ]
    return replace(result, leaves=leaves, traits=traits, plants=plants, facts=facts)
