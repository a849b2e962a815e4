"""torchvision's Faster and Mask R-CNN, on BCNet's backbone and pyramid and at its width."""

from dataclasses import dataclass

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torchvision.models.detection import FasterRCNN, MaskRCNN, faster_rcnn, mask_rcnn
from torchvision.models.detection.rpn import AnchorGenerator
from torchvision.ops import MultiScaleRoIAlign

from midrib.core.mask import Mask
from midrib.geometry import affine
from midrib.io import coco
from midrib.io.labels.photo import LabelledPhoto
from midrib.io.predictions import Prediction
from midrib.networks.bcnet.config import BCNetConfig
from midrib.networks.bcnet.model import BCNet
from midrib.training import cpu
from midrib.training.leaves.crops import Crops
from midrib.training.leaves.owners import owners_of
from midrib.training.sources import Batch, stacked

LEVELS = ["3", "4", "5"]
ANCHOR_SIDES_PX = (24, 40), (64, 96), (144, 224)
BOX_FEATURES = 256


class Trunk(nn.Module):
    def __init__(self, pretrained: bool) -> None:
        super().__init__()
        donor = BCNet(BCNetConfig(), pretrained)
        self.stages, self.pyramid = donor.backbone, donor.pyramid
        self.out_channels = donor.config.pyramid_channels
        cpu.speed_up(self.stages)

    def forward(self, images: Tensor) -> dict[str, Tensor]:
        return dict(zip(LEVELS, self.pyramid(self.stages(images)[1:]), strict=True))


class RCNN(nn.Module):
    """Called on a batch, it gives its losses."""

    def __init__(self, masks: bool, pretrained: bool = False) -> None:
        super().__init__()
        trunk = Trunk(pretrained)
        width = trunk.out_channels
        parts = {
            "rpn_anchor_generator": AnchorGenerator(ANCHOR_SIDES_PX, [(0.5, 1, 2)] * len(LEVELS)),
            "rpn_pre_nms_top_n_train": 300,
            "rpn_post_nms_top_n_test": 300,
            "box_roi_pool": MultiScaleRoIAlign(LEVELS, 7, 1, canonical_scale=96),
            "box_head": faster_rcnn.TwoMLPHead(width * 7**2, BOX_FEATURES),
            "box_predictor": faster_rcnn.FastRCNNPredictor(BOX_FEATURES, 2),
            "box_batch_size_per_image": 48,
        }
        if masks:
            parts |= {
                "mask_roi_pool": MultiScaleRoIAlign(LEVELS, 14, 1, canonical_scale=96),
                "mask_head": mask_rcnn.MaskRCNNHeads(width, [width] * 4, 1, nn.BatchNorm2d),
                "mask_predictor": mask_rcnn.MaskRCNNPredictor(width, width, 2),
            }
        self.network = (MaskRCNN if masks else FasterRCNN)(trunk, **parts)

    def forward(self, batch: Batch) -> dict[str, Tensor]:
        targets = []
        for owners, boxes in zip(batch["owners"], batch["boxes"], strict=True):
            (present,) = torch.where(boxes[:, 2] > 0)
            masks = (owners == present[:, None, None]).byte()
            labels = torch.ones_like(present)
            targets.append({"boxes": boxes[present], "labels": labels, "masks": masks})
        return self.run(batch["image"], batch["image"].shape[1], targets)

    def run(self, images: Tensor, side_px: int, targets: list | None = None) -> object:
        self.network.transform.min_size = (side_px,)
        return self.network(list(images.permute(0, 3, 1, 2) / 255), targets)

    @torch.no_grad()
    def predict(self, photo: LabelledPhoto, side_px: int) -> Prediction:
        """Without a mask head, a leaf fills its box."""
        (found,) = self.run(torch.tensor(photo.pixels())[None], side_px)
        leaves = []
        for index, (left, top, right, bottom) in enumerate(found["boxes"].round().int().tolist()):
            mask = Mask(left, top, np.ones((bottom - top, right - left), bool))
            if "masks" in found:
                mask = Mask.tight(found["masks"][index, 0].numpy() > 0.5)
            score = float(found["scores"][index])
            leaves.append(coco.annotation(mask, 1, *photo.size) | {"score": score})
        return Prediction(leaves)


@dataclass(frozen=True)
class RCNNBatches:
    crops: Crops
    images: int

    def __call__(self, rng: Generator) -> dict[str, np.ndarray]:
        samples, size = [], (self.crops.side_px,) * 2
        for crop in self.crops(rng, self.images):
            owners = affine.warp(
                owners_of(crop.photo), crop.view, size, interpolation=cv2.INTER_NEAREST
            )
            boxes = np.zeros((1024, 4), np.float32)  # a row for each value of `owners`
            boxes[crop.owners] = crop.boxes
            image = crop.arrays["image"]
            samples.append({"image": image, "owners": owners.astype(np.int32), "boxes": boxes})
        return stacked(samples)
