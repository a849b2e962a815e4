"""`cut --rules paper`, on one photo or one vein mask."""

from dataclasses import replace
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
from midrib.planning.planner import check_keep
from midrib.reporting import pictures

SETTINGS = {"rules": "paper"}


class PhotoJob(CutJob):
    """The mask holds the veins of the leaves that the models take for cotyledons."""

    def __init__(self, model: str, vein_model: str, keep: float) -> None:
        super().__init__(model, vein_model, keep)
        self.provenance = replace(self.provenance, settings=self.provenance.settings | SETTINGS)

    def __call__(self, frame: Frame) -> Findings:
        leaves = api.plan_cuts(frame, model=self.model, vein_model=self.vein_model).leaves
        classes = np.zeros(frame.size[::-1], np.uint8)
        for veins in (leaf.veins for leaf in leaves if leaf.veins and leaf.kind is Kind.COTYLEDON):
            for kind, mask in ((VeinClass.BRANCH, veins.branches), (VeinClass.MAIN, veins.main)):
                classes[mask.slices][mask.pixels] = kind
        return _findings(frame, [planned.leaf for planned in leaves], classes, self.keep)


class MaskJob:
    name: ClassVar[str] = CutJob.name
    details_file: ClassVar[str | None] = CutJob.details_file

    def __init__(self, keep: float) -> None:
        check_keep(keep)
        self.keep, self.provenance = keep, Provenance(settings={"keep": keep, **SETTINGS})

    def __call__(self, frame: Frame) -> Findings:
        return replace(_findings(frame, [], vein_classes(frame.pixels), self.keep), is_photo=False)


def _findings(frame: Frame, leaves: list[Leaf], classes: Array, keep: float) -> Findings:
    planned = paper_rules.plan(classes, keep)
    return Findings(
        leaves,
        lambda: pictures.draw_paper_rules(frame, classes, planned),
        [records.unchecked_record(n, v.outcome, v.midrib) for n, v in enumerate(planned, 1)],
    )
