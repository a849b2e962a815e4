"""Turns the fatsia boxes into model-labelled masks: python recipes/teacher.py DATA WORK"""

import sys
from pathlib import Path

import numpy as np
import torch
from PIL import Image
from transformers import Sam2Model, Sam2Processor

from midrib.core.arrays import Array
from midrib.core.mask import Mask
from midrib.geometry import boxes
from midrib.geometry.masks import without_specks
from midrib.io import coco
from midrib.io.atomic import write_json
from midrib.io.provenance import Provenance
from midrib.training.precision import fastest_precision

TEACHER = "facebook/sam2.1-hiera-tiny"
MIN_QUALITY = 0.75  # the IoU that the teacher expects of its mask
MIN_BOX_AGREEMENT = 0.75  # IoU of the mask's box with the given one
MIN_PIECE_SHARE = 0.05


class Teacher:
    def __init__(self) -> None:
        self.model = Sam2Model.from_pretrained(TEACHER).eval()
        self.processor = Sam2Processor.from_pretrained(TEACHER)

    @torch.no_grad()
    def label(self, photo: Image.Image, prompts: Array) -> list[coco.Record]:
        """A mask for each corner box. A doubtful one becomes a region to ignore."""
        inputs = self.processor(photo, input_boxes=[prompts.tolist()], return_tensors="pt")
        with torch.autocast("cpu", enabled=fastest_precision() == "bf16"):
            found = self.model(**inputs, multimask_output=False)
        (masks,) = self.processor.post_process_masks(found.pred_masks.float(), [photo.size[::-1]])
        labels = []
        for prompt, pixels, quality in zip(prompts, masks, found.iou_scores[0], strict=True):
            mask = Mask.tight(without_specks(pixels[0].numpy(), MIN_PIECE_SHARE))
            x, y, width, height = mask.box
            (agreement,) = boxes.overlaps(prompt[None], np.array([[x, y, x + width, y + height]]))
            doubtful = quality < MIN_QUALITY or agreement < MIN_BOX_AGREEMENT
            label = coco.annotation(mask, coco.LEAF["id"], *photo.size)
            labels.append(label | {"iscrowd": int(doubtful)})
        return labels


def yolo_boxes(path: Path, size: tuple[int, int]) -> Array:
    centres, sides = np.split(np.loadtxt(path, ndmin=2)[:, 1:], 2, axis=1)
    return np.c_[centres - sides / 2, centres + sides / 2] * np.tile(size, 2)


if __name__ == "__main__":
    data, work = map(Path, sys.argv[1:])
    teacher, folder, records = Teacher(), data / "unlabelled/fatsia", []
    for path in sorted(folder.glob("images/*.jpg")):
        photo = Image.open(path).convert("RGB")
        prompts = yolo_boxes(folder / "yolo_boxes" / f"{path.stem}.txt", photo.size)
        image = {"file_name": path.name, "width": photo.width, "height": photo.height}
        records.append((image | {"complete": False}, teacher.label(photo, prompts)))
    labels = coco.data_set(records, [coco.LEAF], Provenance(settings={"teacher": TEACHER}))
    write_json(work / "fatsia.json", labels)
