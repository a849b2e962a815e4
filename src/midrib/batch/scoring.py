"""Runs models on labelled photos, for the scores that the labels allow."""

from collections.abc import Iterator
from pathlib import Path

from midrib import api
from midrib.core import defaults
from midrib.evaluation.photo import PhotoScore, Tasks, score_photo
from midrib.inference.leaves import LeafModel
from midrib.inference.veins import VeinModel
from midrib.io import records
from midrib.io.labels.photo import LabelledPhoto
from midrib.io.photos import read_frame
from midrib.io.predictions import Prediction
from midrib.io.provenance import Provenance

AP_MIN_SCORE = 0.05


class Scorer:
    """Without `model`, each job uses its own default."""

    def __init__(
        self,
        tasks: Tasks,
        model: str | Path | None = None,
        vein_model: str | Path = defaults.VEIN_MODEL,
    ) -> None:
        self._tasks, self._veins = tasks, VeinModel(vein_model)
        self._leaves = LeafModel(model or defaults.LEAF_MODEL)
        self._for_cuts = self._leaves if model else LeafModel(defaults.CUT_LEAF_MODEL)
        models = {"leaves": self._leaves, "veins": self._veins, "leaves_for_cuts": self._for_cuts}
        hashes = {role: loaded.fingerprint for role, loaded in models.items()}  # type: ignore[attr-defined]
        settings = {"min_score": defaults.MIN_SCORE, "ap_min_score": AP_MIN_SCORE}
        self.provenance = Provenance(models=hashes, settings=settings)

    def __call__(self, photos: list[LabelledPhoto]) -> Iterator[PhotoScore]:
        return (score_photo(photo, self._predict(photo), self._tasks) for photo in photos)

    def _predict(self, photo: LabelledPhoto) -> Prediction:
        frame, leaves, veins, cuts = read_frame(photo.path), None, None, None
        if self._tasks.leaves:
            found = api.find_leaves(frame, model=self._leaves, min_score=AP_MIN_SCORE)
            leaves = [records.leaf_record(leaf, frame.size) for leaf in found]
        if self._tasks.veins and photo.has_veins and self._veins.sees_frames:
            veins = [records.classes_record(self._veins.classes(frame))]
        elif self._tasks.veins and photo.has_veins:
            pairs = api.find_veins(frame, model=self._leaves, vein_model=self._veins)
            veins = [records.veins_record(*pair, frame.size) for pair in pairs]
        if self._tasks.cuts:
            plan = api.plan_cuts(frame, model=self._for_cuts, vein_model=self._veins)
            cuts = [records.planned_record(leaf) for leaf in plan.leaves]
        return Prediction(leaves, veins, cuts, defaults.MIN_SCORE)
