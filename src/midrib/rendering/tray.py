"""Trays and pots: of pumpkin seedlings among weeds, or of rosettes."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from midrib.core.arrays import Array, Points
from midrib.core.leaf import Kind
from midrib.geometry import affine
from midrib.geometry.affine import heading
from midrib.rendering import blades, colours, ground, noise, props
from midrib.rendering.canvas import Canvas, Identity
from midrib.rendering.leaves import Look, Pose, draw_blade
from midrib.rendering.materials import Materials
from midrib.rendering.plants import Species

USUAL_PITCH = -0.2, 0.7  # radians
PAPER_PITCH = np.radians(20), np.radians(46)
D405_FOCAL_LENGTH = 0.9  # in heights of the photo, for its 58 degree field


def plug_tray(
    rng: Generator, shape: tuple[int, int], materials: Materials, trimmed_share: float = 0
) -> Canvas:
    """A full tray of young rootstocks, as a grafting line sees it."""
    length_px = np.sqrt(shape[0] * shape[1]) * rng.uniform(0.125, 0.16)
    canvas, spots = _containers(rng, shape, materials, length_px * rng.uniform(1.45, 1.75), 1.0)
    _add_weeds(rng, canvas, materials, length_px, int(rng.integers(0, 4)))
    _add_seedlings(rng, canvas, materials, spots, length_px, rng.uniform(0.1, 0.55), trimmed_share)
    return canvas


def pitched_tray(rng: Generator, shape: tuple[int, int], materials: Materials) -> Canvas:
    """The pumpkin paper's Table 5: steep cotyledons of about 46 mm, under a D405 at 0.3 m."""
    length_px = min(shape) * 0.155
    canvas, spots = _containers(rng, shape, materials, length_px * 1.9, 1.0)
    _add_seedlings(rng, canvas, materials, spots, length_px, 0.25, 0, PAPER_PITCH)
    canvas.focal_px = D405_FOCAL_LENGTH * shape[0]
    return canvas


def loose_seedlings(rng: Generator, shape: tuple[int, int], materials: Materials) -> Canvas:
    """Seedlings of any age, near or far, some already trimmed."""
    length_px = min(shape) * noise.log_uniform(rng, 0.14, 0.38)
    canvas, spots = _containers(rng, shape, materials, length_px * rng.uniform(1.6, 3.2), 0.7)
    _add_weeds(rng, canvas, materials, length_px, int(rng.integers(0, 9)))
    trimmed_share = 0.6 * (rng.random() < 0.15)
    _add_seedlings(rng, canvas, materials, spots, length_px, rng.uniform(0.3, 1.4), trimmed_share)
    if rng.random() < 0.15:
        props.wire(rng, canvas, colours.plastic(rng), 4)
    return canvas


def rosettes(rng: Generator, shape: tuple[int, int], materials: Materials) -> Canvas:
    length_px = min(shape) * noise.log_uniform(rng, 0.06, 0.26)
    canvas, spots = _containers(rng, shape, materials, length_px * rng.uniform(2.6, 4.5), 0.6)
    blade = blades.Pinnate.random(rng, (1.0, 2.0) if rng.random() < 0.8 else (2.5, 9))
    look = Look.random(rng, materials, smooth=rng.random() < 0.6)
    species, most = Species(blade, look, rng.uniform(0.1, 0.35)), int(rng.integers(7, 20))
    for spot in spots:
        count = int(rng.integers(max(3, most // 2), most + 1))
        species.add_rosette(rng, canvas, spot, length_px * rng.uniform(0.7, 1.15), count)
    return canvas


def _containers(
    rng: Generator, shape: tuple[int, int], materials: Materials, pitch_px: float, chance: float
) -> tuple[Canvas, Points]:
    """The ground, with containers at the given chance, and the spots where plants stand."""
    canvas = ground.bare_ground(rng, shape, materials)
    centre = np.array(shape[::-1]) / 2 + rng.uniform(-0.3, 0.3, 2) * pitch_px
    grid = (
        affine.shift(*centre) @ affine.turn(rng.normal(0, 0.08)) @ affine.scale(pitch_px, pitch_px)
    )
    if rng.random() < chance:
        trough = (1, 1) if chance == 1 or rng.random() < 0.5 else rng.permutation([1, 3])
        ground.add_containers(rng, canvas, np.linalg.inv(grid @ affine.scale(*trough)))
    if chance < 1:
        ground.add_litter(rng, canvas)
    spots = affine.apply(grid, np.mgrid[-12:13, -12:13].reshape(2, -1).T)
    spots = spots[((spots > 0) & (spots < shape[::-1])).all(1)]
    return canvas, rng.permutation(spots + rng.normal(0, 0.06 * pitch_px, spots.shape))


def _add_weeds(
    rng: Generator, canvas: Canvas, materials: Materials, cotyledon_px: float, count: int
) -> None:
    for _ in range(count):
        blade = blades.Pinnate.random(rng, (1.3, 4.0) if rng.random() < 0.7 else (5, 14))
        species = Species(blade, Look.random(rng, materials, smooth=rng.random() < 0.6), 0.3)
        length = max(6, cotyledon_px * noise.log_uniform(rng, 0.1, 0.45))
        species.add_rosette(rng, canvas, canvas.random_point(rng), length, rng.choice([2, 4, 6]))


def _add_seedlings(
    rng: Generator,
    canvas: Canvas,
    materials: Materials,
    spots: Points,
    length_px: float,
    true_leaf_size: float,  # relative to a cotyledon's length
    trimmed_share: float,
    pitches: tuple[float, float] = USUAL_PITCH,
) -> None:
    look = Look.random(rng, materials, smooth=True)
    rough = replace(Look.random(rng, materials), colour=colours.vary(rng, look.colour * 0.93, 0.15))
    true_leaves = Species(blades.Palmate.random(rng), rough, 0.5)
    for number, spot in enumerate(spots, 1):
        length, axis = length_px * rng.uniform(0.8, 1.15), rng.uniform(0, 7)
        colour = colours.stalk(rng, look.colour)
        foot = spot + rng.normal(0, 0.22 * length, 2)
        props.stalk(rng, canvas, foot, spot, length * rng.uniform(0.06, 0.11), colour)
        identity = Identity(Kind.COTYLEDON, number, bool(rng.random() < trimmed_share))
        for direction in (axis, axis + np.pi + np.clip(rng.normal(0, 0.35), -0.9, 0.9)):
            pose = Pose(spot, direction, length * rng.uniform(0.92, 1.08))
            _add_cotyledon(rng, canvas, pose, look, colour, identity, pitches)
        props.lump(rng, canvas, spot, length * rng.uniform(0.035, 0.07), colour)
        canvas.growing_points.append((float(spot[0]), float(spot[1])))
        size = true_leaf_size * rng.uniform(0.5, 1.15)
        for side in (1, -1):
            if size < 0.12:
                break
            direction = axis + side * np.pi / 2 + rng.normal(0, 0.4)
            base = spot + heading(direction) * length * size**2 * rng.uniform(0.25, 0.8)
            props.stalk(rng, canvas, spot, base, length * rng.uniform(0.04, 0.08), colour)
            pose = Pose(base, direction + rng.normal(0, 0.2), length * size * 0.85)
            true_leaves.add_leaf(rng, canvas, pose, Identity(seedling=number))
            size *= rng.uniform(0.15, 0.7)


def _add_cotyledon(
    rng: Generator,
    canvas: Canvas,
    at_stem: Pose,
    look: Look,
    stalk: Array,
    identity: Identity,
    pitches: tuple[float, float],
) -> None:
    length, outward = at_stem.length_px, heading(at_stem.heading)
    stalk_length = rng.uniform(0.03, 0.24)
    base = at_stem.base + outward * length * stalk_length
    props.stalk(rng, canvas, at_stem.base, base, length * rng.uniform(0.04, 0.08), stalk)
    blade = blades.cotyledon(rng, stalk_length * rng.uniform(0.5, 1.1))
    if identity.trimmed:
        blade = blade.trimmed(rng.uniform(0.45, 0.7))
    direction = at_stem.heading + rng.normal(0, 0.12)
    pose = Pose(base, direction, length, rng.uniform(*pitches), rng.normal(0, 0.3))
    look = replace(look, waviness=look.waviness * noise.log_uniform(rng, 0.7, 2.5))
    sprite = draw_blade(rng, blade, look, pose, canvas.light)
    # The blade pales into its stalk, so no colour edge marks the base.
    rows, columns = np.ogrid[: sprite.alpha.shape[0], : sprite.alpha.shape[1]]
    (x, y), (dx, dy) = base - sprite.origin, heading(direction)
    along = ((columns - x) * dx + (rows - y) * dy) / length
    reach = np.hypot(columns - x, rows - y) / length * np.sign(along)
    pale = np.clip(rng.uniform(0.3, 1.1) - reach / rng.uniform(0.08, 0.3), 0, rng.uniform(0.4, 1))
    sprite = replace(sprite, colour=colours.mix(sprite.colour, stalk, pale), stalk=along < 0)
    canvas.paint(sprite, length * rng.uniform(0.05, 0.25), identity)
