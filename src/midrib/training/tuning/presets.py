"""New networks, trained on the user's labels alone: the papers', or the same at CPU size."""

from dataclasses import asdict, dataclass, replace
from typing import Any, TypeVar

from pydantic import PositiveFloat, PositiveInt, TypeAdapter, ValidationError

from midrib.core.errors import MidribError
from midrib.inference.card import Task
from midrib.io.validation import causes
from midrib.networks.bcnet.config import BCNetConfig
from midrib.networks.dreformer.config import DREFormerConfig
from midrib.training.schedule import Optimiser

Values = TypeVar("Values")


@dataclass(frozen=True)
class Regime:
    optimiser: Optimiser
    learning_rate: PositiveFloat
    weight_decay: float
    batch: PositiveInt  # photos a step
    side_px: PositiveInt  # to which photos are scaled
    epochs: PositiveInt = 100
    halving_epochs: PositiveInt | None = None  # the rate halves this often
    regions_per_photo: PositiveInt = 16  # for the mask head
    augment: bool = True  # leaves are flipped even without it, as inference may flip a photo


PRESETS: dict[tuple[Task, str], tuple[Any, Regime]] = {
    ("leaves", "paper"): (
        BCNetConfig("resnet50.a1_in1k", 256, 5, 4, 14, 256, 2, 1, 32),
        Regime("sgd", 5e-4, 1e-4, batch=2, side_px=704, halving_epochs=20),
    ),
    ("leaves", "small"): (BCNetConfig(), Regime("muon", 2e-3, 0.05, batch=4, side_px=448)),
    ("veins", "paper"): (
        DREFormerConfig(
            stem_channels=64,
            stage_channels=(256, 512, 1024),
            stage_blocks=(3, 4, 9),
            bottleneck=4,
            regions=64,
            width=768,
            heads=12,
            layers=7,
            mlp_width=2688,
            decoder_channels=(256, 128, 64),
        ),
        Regime("adam", 6e-3, 0, batch=8, side_px=640),
    ),
    ("veins", "small"): (DREFormerConfig(), Regime("muon", 4e-3, 0.05, batch=4, side_px=384)),
}


def preset(task: Task, name: str, changes: dict[str, Any]) -> tuple[Any, Regime]:
    """The network's config and its regime, with the user's changes."""
    config, regime = PRESETS[task, name]
    known = asdict(config) | asdict(regime)
    if unknown := sorted(changes.keys() - known.keys()):
        raise MidribError(f"Can't set {', '.join(unknown)}. The settings are: {', '.join(known)}.")
    config, regime = _changed(config, changes), _changed(regime, changes)
    if regime.side_px % 32:
        raise MidribError(f"side_px must be a multiple of 32, not {regime.side_px}.")
    return replace(config, side_px=regime.side_px) if task == "veins" else config, regime


def _changed(values: Values, changes: dict[str, Any]) -> Values:
    try:
        return TypeAdapter(type(values)).validate_python(vars(values) | changes)
    except ValidationError as error:
        raise MidribError(f"Can't set {causes(error)}.") from error
