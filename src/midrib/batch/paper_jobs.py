"""`cut --rules paper`, on one photo or one vein mask."""

from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from midrib import api
from midrib.batch.jobs import CutJob, Findings
from midrib.core.arrays import Array
from midrib.core.frame import Frame
from midrib.core.leaf import Kind, Leaf
from midrib.core.veins import VeinClass
from midrib.io import records
from midrib.io.provenance import Provenance
from midrib.io.vein_masks import vein_classes
from midrib.planning import paper_rules
from midrib.reporting import pictures

SETTINGS = {"rules": "paper"}


@dataclass(frozen=True)
class PhotoJob:
    """The mask is a whole-frame model's own, or holds the veins of the likely cotyledons."""

    name: ClassVar[str] = CutJob.name
    usual: CutJob

    def provenance(self) -> Provenance:
        own = self.usual.provenance()
        return replace(own, settings=own.settings | SETTINGS)

    def __call__(self, frame: Frame) -> Findings:
        vein_model, keep = api.loaded("veins", self.usual.vein_model), self.usual.rules.keep
        if vein_model.sees_frames:
            return _findings(frame, [], vein_model.classes(frame), keep)
        leaves = api.plan_cuts(frame, model=self.usual.model, vein_model=vein_model).leaves
        classes = np.zeros(frame.size[::-1], np.uint8)
        for veins in (leaf.veins for leaf in leaves if leaf.veins and leaf.kind is Kind.COTYLEDON):
            for kind, mask in ((VeinClass.BRANCH, veins.branches), (VeinClass.MAIN, veins.main)):
                classes[mask.slices][mask.pixels] = kind
        return _findings(frame, [planned.leaf for planned in leaves], classes, keep)


@dataclass(frozen=True)
class MaskJob:
    name: ClassVar[str] = CutJob.name
    keep: float

    def provenance(self) -> Provenance:
        return Provenance(settings={"keep": self.keep, **SETTINGS})

    def __call__(self, frame: Frame) -> Findings:
        return replace(_findings(frame, [], vein_classes(frame.pixels), self.keep), is_photo=False)


def _findings(frame: Frame, leaves: list[Leaf], classes: Array, keep: float) -> Findings:
    planned = paper_rules.plan(classes, keep)
    return Findings(
        leaves,
        lambda: pictures.draw_paper_rules(frame, classes, planned),
        [records.unchecked_record(n, v.outcome, v.midrib) for n, v in enumerate(planned, 1)],
    )
