"""The bundled leaf models: each one's network, its looks at a photo, and its helper."""

from midrib.inference.card import Preprocessing
from midrib.networks.bcnet import sam_encoder
from midrib.networks.bcnet.config import BCNetConfig

SIZES = {
    "fast": (
        BCNetConfig(),
        Preprocessing(
            view="frame", side_px=448, leaf_px=(60, 170), tolerated_zoom=1.5, careful_px=120
        ),
        None,
    ),
    "thorough": (
        BCNetConfig(sam_encoder.NAME),
        Preprocessing(
            view="frame",
            side_px=416,
            leaf_px=(60, 140),
            helper_looks=[(1.25, True), (0.8, False), (1.0, True)],
            budget_px=750_000,
        ),
        "fast",
    ),
}
