"""Model folders and the cards that describe them."""

from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from midrib.core.errors import MidribError

BUNDLED = Path(__file__).parents[1] / "models"
CARD_FILE = "card.json"
WEIGHTS_FILE = "weights.safetensors"

Task = Literal["leaves", "veins", "whole"]


class Preprocessing(BaseModel, extra="forbid"):
    view: Literal["frame", "leaf"]  # whole photos, or a crop of each leaf
    side_px: int  # of a leaf's crop, or of a photo at the first look
    leaf_px: tuple[float, float] | None = None  # the sizes at which leaves are seen best
    tolerated_zoom: float = 1.0  # leaves that need no more enlarging than this get no new look
    careful_px: float = 0  # a box that is smaller in its look gets one run of the mask head
    more_looks: list[tuple[float, bool]] = []  # each a relative zoom, and whether it is mirrored
    helper_looks: list[tuple[float, bool]] = []  # the same, for the card's helper
    score_power: float = 1.0  # moves the scores, so that the default minimum suits this model
    budget_px: int = 1600**2  # summed over its own looks; it limits enlarging and `more_looks`


class Credit(BaseModel, extra="forbid"):
    name: str
    source: str
    licence: str


class Card(BaseModel, extra="forbid"):
    format: Literal[1] = 1
    task: Task
    config: dict[str, Any]
    preprocessing: Preprocessing
    # A bundled model. It takes the `helper_looks`, or judges the leaves for a whole-frame model.
    helper: str | None = None
    training_data: list[Credit] = []
    recipe: str = ""
    scores: dict[str, float] = {}


def locate(model: str | Path, task: Task) -> tuple[Path, Card]:
    """The folder and the card of a model: a bundled one's name, or a folder."""
    names = sorted(folder.name for folder in (BUNDLED / task).glob("*"))
    folder = BUNDLED / task / model if model in names else Path(model)
    if not (folder / CARD_FILE).is_file():
        raise MidribError(
            f"No model '{model}' for {task}. Give a bundled one ({', '.join(names)}) "
            f"or a folder with a {CARD_FILE}."
        )
    try:
        card = Card.model_validate_json((folder / CARD_FILE).read_bytes())
    except ValidationError as error:
        raise MidribError(f"{folder / CARD_FILE} is not a valid model card: {error}") from error
    if card.task != task:
        raise MidribError(f"'{model}' is a model for {card.task}, but one for {task} is needed.")
    return folder, card
