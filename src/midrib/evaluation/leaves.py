"""How well leaves were found. Labels and predictions are COCO annotations of one class."""

from contextlib import redirect_stdout
from io import StringIO

import numpy as np
from pycocotools import mask as coco_masks
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval

from midrib.io.coco import LEAF, Record

MAX_IGNORED_SHARE = 0.5  # a prediction more than this far inside an ignore region doesn't count


def mask_ap(images: list[Record], labels: list[Record], found: list[Record]) -> float:
    """COCO's mask AP in percent, with no cap on the leaves in a photo."""
    if not found:
        return 0.0
    with redirect_stdout(StringIO()):
        scorer = COCOeval(_index(images, labels), _index(images, found), "segm")
        scorer.params.maxDets, scorer.params.areaRng = [len(found)], [[0, np.inf]]
        scorer.evaluate()
        scorer.accumulate()
    return 100 * float(scorer.eval["precision"].mean())


def symmetric_best_dice(images: list[Record], labels: list[Record], found: list[Record]) -> float:
    """The mean over photos, in percent."""
    with redirect_stdout(StringIO()):
        truth, ours = _index(images, labels), _index(images, found)
    scores = []
    for image in images:
        leaves, ignored = (
            [truth.annToRLE(a) for a in truth.imgToAnns[image["id"]] if a["iscrowd"] == crowd]
            for crowd in (0, 1)
        )
        masks = [ours.annToRLE(a) for a in ours.imgToAnns[image["id"]]]
        if masks and ignored:
            shares = coco_masks.iou(masks, ignored, [True] * len(ignored)).sum(1)
            masks = [masks[index] for index in np.flatnonzero(shares < MAX_IGNORED_SHARE)]
        if not masks or not leaves:
            scores.append(float(len(masks) == len(leaves)))
            continue
        dice = 2 - 2 / (1 + coco_masks.iou(masks, leaves, [False] * len(leaves)))
        scores.append(min(dice.max(axis).mean() for axis in (0, 1)))
    return 100 * float(np.mean(scores))


def _index(images: list[Record], annotations: list[Record]) -> COCO:
    index = COCO()
    numbered = [a | {"id": id, "category_id": LEAF["id"]} for id, a in enumerate(annotations, 1)]
    index.dataset = {"images": images, "annotations": numbered, "categories": [LEAF]}
    index.createIndex()
    return index
