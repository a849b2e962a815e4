import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

pytest.importorskip("torch")

from midrib.core.mask import Mask
from midrib.training.completion import Stacks
from midrib.training.pasting import Clipping, Pile

DISC = Mask(10, 20, np.hypot(*np.mgrid[-30:31, -30:31]) < 30)
SPECIES = [Clipping.of(np.full((100, 100, 3), (40, 160, 50), np.uint8), DISC)]


@settings(max_examples=20)
@given(st.integers(0, 999))
def test_each_pixel_of_a_pile_shows_the_last_leaf_laid_on_it(seed):
    rng = np.random.default_rng(seed)
    pile = Pile(rng, SPECIES, np.zeros((150, 150, 3), np.uint8))
    for centre in [(75, 75), *rng.uniform(-60, 210, (5, 2))]:
        pile.lay(np.array(centre), 60)
    assert pile.wholes[0].area_px == pytest.approx(60**2, rel=0.05)
    layers = np.array([whole.within(0, 0, 150, 150) for whole in pile.wholes])
    assert (pile.ids == (layers * np.arange(1, 7)[:, None, None]).max(0)).all()


def test_a_samples_hidden_part_is_what_lies_under_another_leaf():
    def pair(rng):
        pile = Pile(rng, SPECIES, np.zeros((200, 200, 3), np.uint8))
        for x in (80, 110):
            pile.lay(np.array([x, 100]), 60)
        found[:] = [visible for visible, _ in pile.leaves()]
        return pile.image, pile.leaves()

    found, rng = [], np.random.default_rng(0)
    stacks = Stacks(pair, lambda photo: list(found), count=8)
    batch = [stacks(rng) for _ in range(6)][-1]  # by now some are flipped old ones
    hidden, others = batch["truth"][..., 0] > 127, batch["crop"][..., 4] > 127
    assert (hidden & others).sum() > 0.95 * hidden.sum() > 0
