from dataclasses import replace
from itertools import count

import numpy as np
import pytest

torch = pytest.importorskip("torch")

from PIL import Image
from test_networks import SMALL_BCNET, SMALL_DREFORMER

from midrib.io.labels.photo import LabelledLeaf, LabelledPhoto
from midrib.io.labels.read import read_labels
from midrib.networks.bcnet import sam_encoder
from midrib.networks.bcnet.config import BCNetConfig
from midrib.networks.bcnet.model import BCNet
from midrib.networks.dreformer.model import DREFormer
from midrib.rendering.data_set import render_data_set
from midrib.rendering.kinds import SceneKind
from midrib.training import loop, losses
from midrib.training.leaves import cells
from midrib.training.leaves.batches import LeafBatches
from midrib.training.leaves.crops import Crops
from midrib.training.leaves.objective import LeafObjective
from midrib.training.leaves.owners import owners_of
from midrib.training.leaves.replay import STAGES, Replay
from midrib.training.precision import fastest_precision
from midrib.training.schedule import Schedule
from midrib.training.sources import Source
from midrib.training.veins.batches import VeinBatches
from midrib.training.veins.objective import VeinObjective

CORNER = [[0, 0, 2, 0, 0, 2]]


@pytest.fixture(scope="module")
def photos(tmp_path_factory):
    folder = tmp_path_factory.mktemp("scenes")
    render_data_set(SceneKind.TRAY, range(2), (256, 256), folder)
    return read_labels(folder / "labels.json")


def task_of(config, photos):
    torch.manual_seed(0)
    if isinstance(config, BCNetConfig):
        objective = LeafObjective(BCNet(config))
        make = LeafBatches(Crops([Source(photos)], config.strides, 96), config, 2, 4)
    else:
        objective, make = VeinObjective(DREFormer(config)), VeinBatches([Source(photos)], 64, 4)
    return objective, make(np.random.default_rng(0))


@pytest.fixture(params=[SMALL_BCNET, SMALL_DREFORMER], ids=["leaves", "veins"])
def task(request, photos):
    return task_of(request.param, photos)


@pytest.fixture
def second_a_step(monkeypatch):
    class Clock:
        monotonic = count().__next__

    monkeypatch.setattr(loop, "time", Clock)


def terms(objective, batch):
    return objective.train()({key: torch.from_numpy(value) for key, value in batch.items()})


def test_every_weight_gets_a_gradient(task):
    objective, batch = task
    sum(terms(objective, batch).values()).backward()
    assert [name for name, p in objective.named_parameters() if p.grad is None] == []


@pytest.mark.parametrize(
    ("config", "switch"),
    [(SMALL_BCNET, {name: False}) for name in ("cbam", "bilayer", "varifocal")]
    + [(SMALL_BCNET, {"dilations": (2, 4)})]
    + [(SMALL_DREFORMER, {name: False}) for name in ("dn", "region_transformer", "scf")]
    + [(SMALL_DREFORMER, {"attention": name}) for name in ("se", "eca", "cbam")],
)
def test_each_ablation_changes_the_loss_and_trains_every_weight(config, switch, photos):
    objective, batch = task_of(replace(config, **switch), photos)
    assert sum(terms(objective, batch).values()) != sum(terms(*task_of(config, photos)).values())
    test_every_weight_gets_a_gradient((objective, batch))


def test_an_interrupted_run_goes_on_to_its_time_limit_and_learns(task, tmp_path, second_a_step):
    objective, batch = task
    before = sum(terms(objective, batch).values())
    schedule = Schedule(minutes=1, learning_rate=0.02, precision="no", checkpoint_seconds=10)
    made = count(1)

    def interrupted(rng):
        if next(made) > 25:
            raise KeyboardInterrupt
        return batch

    with pytest.raises(KeyboardInterrupt):
        loop.train(objective, interrupted, schedule, tmp_path / "checkpoint")
    for parameter in objective.parameters():
        parameter.data.fill_(float("nan"))
    resumed = []
    steps = loop.train(
        objective, lambda rng: resumed.append(1) or batch, schedule, tmp_path / "checkpoint"
    )
    assert steps == 60
    assert len(resumed) == pytest.approx(40, abs=1)
    assert sum(terms(objective, batch).values()) < 0.8 * before


def test_labels_that_a_set_lacks_add_no_loss(photos):
    bare = [
        replace(
            photo,
            leaves=[LabelledLeaf(leaf.segmentation, leaf.area_px) for leaf in photo.leaves],
            main_veins=(),
            branch_veins=(),
        )
        for photo in photos
    ]
    rng = np.random.default_rng(0)
    crops = Crops([Source(bare)], SMALL_BCNET.strides, 96)
    found = terms(LeafObjective(BCNet(SMALL_BCNET)), LeafBatches(crops, SMALL_BCNET, 2)(rng))
    assert found["kind"] == 0
    found = terms(
        VeinObjective(DREFormer(SMALL_DREFORMER)), VeinBatches([Source(bare)], 64, 4)(rng)
    )
    assert found["landmarks"] == found["facts"] == 0


def test_replayed_crops_give_the_loss_of_their_images(photos):
    torch.manual_seed(0)
    network, rng = BCNet(replace(SMALL_BCNET, backbone=sam_encoder.NAME)), np.random.default_rng(0)
    make = LeafBatches(Replay(Crops([Source(photos)], [8, 16, 32], 64), network), SMALL_BCNET, 4)
    batches = [make(rng) for _ in range(3)]
    assert len({image.tobytes() for batch in batches for image in batch["image"]}) < 12
    plain = {key: value for key, value in batches[-1].items() if key not in STAGES}
    with torch.autocast("cpu", enabled=fastest_precision() == "bf16"):
        replayed, direct = (terms(LeafObjective(network), batch) for batch in (batches[-1], plain))
    torch.testing.assert_close(replayed, direct, atol=0.02, rtol=0.02)


@pytest.mark.parametrize(
    "veins", [{"main_veins": (), "branch_veins": (CORNER,)}, {"branch_veins": ()}]
)
def test_unlabelled_veins_are_not_taught_to_be_absent(photos, veins):
    partly = [
        replace(p, leaves=[replace(leaf, midrib=None) for leaf in p.leaves], **veins)
        for p in photos
    ]
    batch = VeinBatches([Source(partly)], 64, 8)(np.random.default_rng(0))
    assert batch["veins_known"][:, 0][batch["crop"][..., 3] > 0].mean() < 0.6


@pytest.mark.parametrize("complete", [True, False])
def test_ignored_regions_and_unlabelled_foliage_are_not_background(tmp_path, complete):
    """Four stripes: a labelled leaf, unlabelled green, an ignore region and soil."""
    stripes = np.uint8([[40, 160, 40], [40, 160, 40], [120, 80, 60], [120, 80, 60]])
    Image.fromarray(np.tile(stripes.repeat(16, 0), (16, 1, 1))).save(tmp_path / "a.png")
    leaf, ignored = ([[x, 0, x + 16, 0, x + 16, 16, x, 16]] for x in (0, 32))
    photo = LabelledPhoto(
        tmp_path / "a.png", (64, 16), [LabelledLeaf(leaf, 256)], (ignored,), complete
    )
    targets = cells.cell_targets(owners_of(photo), *cells.measure(owners_of(photo)), [8])
    assert targets["cell_positive"][:8:2].tolist() == [True, False, False, False]
    assert targets["cell_known"][:8:2].tolist() == [True, complete, False, True]


def test_focal_loss_equals_torchvisions():
    ops = pytest.importorskip("torchvision.ops")
    logits, positive = torch.linspace(-4, 4, 10), torch.arange(10) % 2 == 0
    expected = ops.sigmoid_focal_loss(logits, positive.float())
    torch.testing.assert_close(losses.focal(logits, positive), expected)


def test_varifocal_loss_follows_its_equation():
    p = 0.3
    found = losses.varifocal(torch.logit(torch.tensor([p, p])), torch.tensor([0.8, 0]))
    positive = -0.8 * (0.8 * np.log(p) + 0.2 * np.log(1 - p))
    assert found.tolist() == pytest.approx([positive, -0.75 * p**2 * np.log(1 - p)], rel=1e-5)
