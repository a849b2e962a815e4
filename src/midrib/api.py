"""The functions that `import midrib` offers."""

from functools import lru_cache
from pathlib import Path
from typing import Any

from midrib.core import defaults
from midrib.core.cut import Plan
from midrib.core.leaf import Leaf
from midrib.core.rules import CutRules
from midrib.core.veins import Veins
from midrib.inference.card import Task, locate
from midrib.inference.leaves import LeafModel
from midrib.inference.session import device
from midrib.inference.veins import VeinModel
from midrib.io.depth import CameraLike, DepthLike, gauged
from midrib.io.photos import PhotoLike, read_frame
from midrib.planning import planner

# Below this chance from the leaf model, planning doesn't ask the vein model about a leaf.
MIN_COTYLEDON_CANDIDATE = 0.005


def find_leaves(
    photo: PhotoLike,
    *,
    model: str | Path | LeafModel = defaults.LEAF_MODEL,
    min_score: float = defaults.MIN_SCORE,
) -> list[Leaf]:
    """The leaves in a photo, best first. `photo` is a path, a PIL image or an RGB array."""
    return loaded("leaves", model).find(read_frame(photo), min_score)


def find_veins(
    photo: PhotoLike,
    *,
    model: str | Path | LeafModel = defaults.LEAF_MODEL,
    vein_model: str | Path | VeinModel = defaults.VEIN_MODEL,
) -> list[tuple[Leaf, Veins]]:
    """Each leaf in a photo, with its main and branch veins and its midrib."""
    frame = read_frame(photo)
    leaves = find_leaves(frame, model=model)
    veins = loaded("veins", vein_model).find(frame, leaves, close_ups=True)
    return [(leaf, veins[leaf.id]) for leaf in leaves]


def plan_cuts(
    photo: PhotoLike,
    keep: float = defaults.KEEP,
    *,
    depth: DepthLike | None = None,
    camera: CameraLike | None = None,
    mm_per_px: float | None = None,
    blade_mm: float | None = None,
    margin_mm: float = defaults.MARGIN_MM,
    may_move: bool = False,
    model: str | Path | LeafModel = defaults.CUT_LEAF_MODEL,
    vein_model: str | Path | VeinModel = defaults.VEIN_MODEL,
) -> Plan:
    """A cut or a skip for each leaf. `keep` is the share of the midrib left on the plant.

    `depth` is a path or an array in the camera's depth unit, and `camera` a path or a `Camera`.
    """
    rules = CutRules(keep, may_move, blade_mm, margin_mm)
    frame = gauged(read_frame(photo), depth, camera, mm_per_px)
    leaves = find_leaves(frame, model=model)
    candidates = [leaf for leaf in leaves if leaf.cotyledon_probability >= MIN_COTYLEDON_CANDIDATE]
    veins = loaded("veins", vein_model).find(frame, candidates)
    return planner.plan(leaves, veins, frame, rules)


def loaded(task: Task, model: str | Path | LeafModel | VeinModel) -> Any:
    if not isinstance(model, str | Path):
        return model
    folder, card = locate(model, task)
    saved_at = max(path.stat().st_mtime_ns for path in folder.iterdir())
    return _load(task, model, (folder.resolve(), saved_at, card.model_dump_json(), device()))


@lru_cache(maxsize=4)
def _load(task: Task, model: str | Path, identity: object) -> Any:
    """`identity` makes a model that has changed load again."""
    return LeafModel(model) if task == "leaves" else VeinModel(model)
