"""BCNet's ablations and baselines. All start from one ImageNet backbone, and take one look."""

from dataclasses import asdict

import torch
from budget import TEST_SEEDS, TRAINING_SEEDS, Budget, cost_of
from rcnn import RCNN, RCNNBatches

from midrib.batch.scoring import Scorer
from midrib.evaluation.metrics import rounded
from midrib.evaluation.photo import Tasks, figures_of, score_photo
from midrib.inference.card import Card, Preprocessing
from midrib.io.labels.read import read_labels
from midrib.networks.bcnet.config import BCNetConfig
from midrib.networks.bcnet.model import BCNet
from midrib.rendering.kinds import SceneKind
from midrib.training.export import export
from midrib.training.leaves.crops import Crops
from midrib.training.leaves.task import leaf_task
from midrib.training.sources import Source

SIDE_PX, CROP_PX, CROPS_A_STEP, LEAVES_A_FRAME, RATE = 448, 256, 4, 50, 3e-3
TASKS = Tasks(leaves=True)
VARIANTS = {
    "Improved BCNet": BCNetConfig(),
    "Improved BCNet, other seed": BCNetConfig(),
    "No CBAM": BCNetConfig(cbam=False),
    "Focal loss": BCNetConfig(varifocal=False),
    "Single layer": BCNetConfig(bilayer=False),
    "With dilated fusion": BCNetConfig(dilations=(1, 2, 4)),
    "Mask R-CNN": {"masks": True},
    "Faster R-CNN": {"masks": False},
}


def scores(name: str, budget: Budget) -> dict[str, float | None]:
    config, real = VARIANTS[name], budget.data / "leaves/strawberry"
    sources = [
        Source(read_labels(real / "train.json"), zoom=(0.55, 0.95)),
        Source(budget.scenes(SceneKind.CANOPY, TRAINING_SEEDS), zoom=(0.8, 1.3)),
    ]
    crops = Crops(sources, BCNetConfig().strides, CROP_PX)
    tests = {
        "Strawberry": read_labels(real / "test.json"),
        "Rendered": budget.scenes(SceneKind.CANOPY, TEST_SEEDS),
    }
    if isinstance(config, BCNetConfig):
        network = BCNet(config, pretrained=True)
        budget.spend(*leaf_task(network, crops, CROPS_A_STEP), RATE)
        look = Preprocessing(view="frame", side_px=SIDE_PX, budget_px=SIDE_PX**2)
        export(
            network, Card(task="leaves", config=asdict(config), preprocessing=look), budget.folder
        )
        scored = {title: Scorer(TASKS, budget.folder)(photos) for title, photos in tests.items()}
    else:
        baseline = RCNN(**config, pretrained=True)
        budget.spend(baseline, RCNNBatches(crops, CROPS_A_STEP), RATE)
        scored = {
            title: [score_photo(p, baseline.predict(p, SIDE_PX), TASKS) for p in photos]
            for title, photos in tests.items()
        }
    row = {}
    for title, photos in scored.items():
        found = rounded(figures_of(list(photos)))
        mask_ap = None if config == {"masks": False} else found["mask_ap"]
        row |= {f"{title} box AP": found["box_ap"], f"{title} mask AP": mask_ap}
    return row


def cost(name: str) -> dict[str, float]:
    config, image = VARIANTS[name], torch.rand(1, SIDE_PX, SIDE_PX, 3).mul(255).byte()
    if isinstance(config, BCNetConfig):
        network = BCNet(config)
        regions = torch.tensor([[0.0, 100, 100, 180, 180]] * LEAVES_A_FRAME)
        return cost_of(network, lambda: network.segment(network(image)[1], regions))
    baseline = RCNN(**config)
    baseline.network.roi_heads.detections_per_img = LEAVES_A_FRAME
    return cost_of(baseline, lambda: baseline.run(image, SIDE_PX))
