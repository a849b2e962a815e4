"""What the loop needs to train a leaf network on this machine."""

import torch

from midrib.networks.bcnet import sam_encoder
from midrib.networks.bcnet.model import BCNet
from midrib.training import cpu
from midrib.training.leaves.batches import LeafBatches
from midrib.training.leaves.crops import Crops
from midrib.training.leaves.objective import LeafObjective
from midrib.training.leaves.replay import Replay


def leaf_task(network: BCNet, crops: Crops, images: int = 8) -> tuple[LeafObjective, LeafBatches]:
    config, on_cpu = network.config, not torch.cuda.is_available()
    is_frozen = config.backbone == sam_encoder.NAME
    if on_cpu and not is_frozen:
        cpu.speed_up(network.backbone)
    supply = Replay(crops, network) if on_cpu and is_frozen else crops
    return LeafObjective(network), LeafBatches(supply, config, images)
