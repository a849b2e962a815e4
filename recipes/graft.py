"""Starts a leaf network with a new backbone from another one's trained heads."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import torch
from torch import Tensor, nn

from midrib.inference.card import locate
from midrib.networks.bcnet.config import BCNetConfig
from midrib.networks.bcnet.model import BCNet
from midrib.training.export import load_weights

# The convolution, batch norm and ReLU blocks that read the backbone.
JOINTS = ("detail_from_c2", "pyramid.lateral.0", "pyramid.lateral.1", "pyramid.lateral.2")
CELLS_PER_IMAGE = 400
RIDGE = 0.01  # of the inputs' mean variance


@torch.no_grad()
def graft(network: BCNet, model: Path, images: Iterable[Tensor]) -> None:
    """Copies the heads, and fits the joints by least squares to give them what they are used to."""
    folder, card = locate(model, "leaves")
    donor = BCNet(BCNetConfig(**card.config)).eval()
    load_weights(donor, folder)
    own = ("backbone", "cbam", *JOINTS)
    heads = {name: value for name, value in donor.state_dict().items() if not name.startswith(own)}
    network.eval().load_state_dict(heads, strict=False)

    samples = defaultdict(list)
    for image in images:
        pairs = zip(JOINTS, _joint_inputs(network, image), _joint_inputs(donor, image), strict=True)
        for name, given, expected in pairs:
            joint = donor.get_submodule(name)
            patches = nn.functional.unfold(given, joint[0].kernel_size, padding=joint[0].padding)
            cells = torch.randperm(patches.shape[2])[:CELLS_PER_IMAGE]
            wanted = joint[:2](expected).flatten(2)
            samples[name].append((patches[0, :, cells].T, wanted[0, :, cells].T))
    for name in JOINTS:
        _fit(network.get_submodule(name), *map(torch.cat, zip(*samples[name], strict=True)))


def _joint_inputs(network: BCNet, image: Tensor) -> list[Tensor]:
    *stages, c5 = network.encode(image[None])
    return [*stages, network.cbam(c5)]


def _fit(joint: nn.Sequential, given: Tensor, wanted: Tensor) -> None:
    conv, norm, _ = joint
    centred = given - given.mean(0)
    gram = centred.T @ centred
    gram += RIDGE * gram.diag().mean() * torch.eye(len(gram))
    weights = torch.linalg.solve(gram, centred.T @ wanted).T
    norm.weight.copy_((given @ weights.T).std(0))
    norm.bias.copy_(wanted.mean(0))
    weights = nn.functional.normalize(weights)  # the size that the learning rate suits
    conv.weight.copy_(weights.view_as(conv.weight))
    norm.running_mean.copy_((given @ weights.T).mean(0))
    norm.running_var.copy_((given @ weights.T).var(0))
