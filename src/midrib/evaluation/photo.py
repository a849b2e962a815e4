"""Every score of one photo that its labels and predictions allow."""

from dataclasses import astuple, dataclass

from midrib.core.leaf import Kind
from midrib.evaluation.cuts import CutScore, cut_figures, score_cuts, true_leaves
from midrib.evaluation.figures import Figures
from midrib.evaluation.leaves import LeafScore, leaf_figures, score_leaves
from midrib.evaluation.veins import VeinScore, score_veins, vein_figures
from midrib.io.labels.photo import LabelledPhoto
from midrib.io.predictions import Prediction


@dataclass(frozen=True)
class Tasks:
    """What a set of labels can judge."""

    leaves: bool = False
    veins: bool = False
    cuts: bool = False

    @classmethod
    def of(cls, photos: list[LabelledPhoto]) -> "Tasks":
        leaves = [leaf for photo in photos for leaf in photo.leaves]
        cuts = any(leaf.kind is Kind.COTYLEDON and leaf.midrib is not None for leaf in leaves)
        return cls(bool(leaves), any(photo.has_veins for photo in photos), cuts)

    def shares(self, other: "Tasks") -> bool:
        return any(map(all, zip(astuple(self), astuple(other), strict=True)))


@dataclass(frozen=True)
class PhotoScore:
    truth: LabelledPhoto
    found: Prediction
    leaves: LeafScore | None
    veins: VeinScore | None
    cuts: CutScore | None


def score_photo(truth: LabelledPhoto, found: Prediction, tasks: Tasks) -> PhotoScore:
    leaves = veins = cuts = None
    if tasks.leaves and found.leaves is not None:
        leaves = score_leaves(truth, found.leaves, found.min_score)
    if tasks.veins and truth.has_veins and found.veins is not None:
        veins = score_veins(truth, found.as_labels(truth).vein_classes())
    if tasks.cuts and found.cuts is not None:
        cuts = score_cuts(true_leaves(truth), found.cuts)
    return PhotoScore(truth, found, leaves, veins, cuts)


def figures_of(photos: list[PhotoScore]) -> Figures:
    leaves = [photo.leaves for photo in photos if photo.leaves]
    veins = [photo.veins for photo in photos if photo.veins]
    cuts = [photo.cuts for photo in photos if photo.cuts]
    return (
        (leaf_figures(leaves) if leaves else {})
        | (vein_figures(veins) if veins else {})
        | (cut_figures(cuts) if cuts else {})
    )
