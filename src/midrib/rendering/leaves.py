"""Turns a blade, or a cut-out of a real leaf, into a lit sprite."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from midrib.core.arrays import Array
from midrib.core.veins import VeinClass
from midrib.geometry import affine, curves
from midrib.rendering import colours, noise, strokes
from midrib.rendering.blades import Blade
from midrib.rendering.canvas import Light, Sprite
from midrib.rendering.materials import Cutout, Materials
from midrib.rendering.shading import shade

VEIN_TAPER = 0.3
MIN_LABEL_WIDTH_PX = 1.2
MIN_LABELLED_STRENGTH = 0.3  # fainter veins can't be seen, so they are not truth either


@dataclass(frozen=True)
class Look:
    """What the leaves of one plant have in common."""

    colour: Array
    vein_contrast: float
    blister: float
    netting: float
    waviness: float
    sheen: float
    gloss: float
    rim: float
    spots: float
    marbling: float  # silver patches along the veins, as on squash
    grain: Array | None

    @classmethod
    def random(cls, rng: Generator, materials: Materials, smooth: bool = False) -> Look:
        """`smooth` is the fleshy surface of a cotyledon."""
        grain = None
        if materials.cutouts and rng.random() < 0.6:
            species = materials.cutouts[rng.integers(len(materials.cutouts))]
            grain = species[rng.integers(len(species))].grain * (0.35 if smooth else 1.0)
        return cls(
            colour=colours.foliage(rng),
            vein_contrast=rng.uniform(0.07, 0.36) if smooth else rng.uniform(-0.12, 0.55),
            blister=rng.uniform(-0.1, 0.35) if smooth else rng.uniform(0, 1.3),
            netting=rng.uniform(0, 0.3) if smooth else rng.uniform(0, 1) ** 1.5,
            waviness=rng.uniform(0.1, 0.6) if smooth else rng.uniform(0.2, 1.3),
            sheen=rng.uniform(0, 0.65) ** 2,
            gloss=noise.log_uniform(rng, 3, 12 if smooth else 40),
            rim=rng.uniform(0, 0.7) * (rng.random() < (0.8 if smooth else 0.45)),
            spots=rng.uniform(0.1, 0.35 if smooth else 1) * (rng.random() < 0.3),
            marbling=0 if smooth else rng.uniform(0.3, 0.9) * (rng.random() < 0.2),
            grain=grain,
        )


@dataclass(frozen=True)
class Pose:
    base: Array
    heading: float  # radians
    length_px: float
    pitch: float = 0.0  # radians; the tip rises
    roll: float = 0.0

    @property
    def matrix(self) -> Array:
        """From the blade's coordinates to the frame's."""
        squash = affine.scale(*self.length_px * np.cos([self.pitch, self.roll]))
        return np.asarray(affine.shift(*self.base) @ affine.turn(self.heading) @ squash)


def draw_blade(rng: Generator, blade: Blade, look: Look, pose: Pose, light: Light) -> Sprite:
    origin, shape = strokes.bounds(affine.apply(pose.matrix, blade.outline), 2)
    to_crop = affine.shift(*-origin) @ pose.matrix
    placed = blade.moved(lambda points: affine.apply(to_crop, points))
    length = float(pose.length_px)
    alpha = strokes.fill(shape, [placed.outline], [1])
    veins, labels = _draw_veins(placed, shape, length)
    veins *= np.clip(1 + 0.25 * noise.blobs(rng, shape, length / 6), 0.2, 1.5)
    net = noise.cells(rng, shape, max(3.0, length * rng.uniform(0.05, 0.11)))

    height = _bulk_height(rng, shape, to_crop, pose, look, blade.veins[0].points)
    puckers = look.netting * 0.008 * net - 0.035 * noise.blur(veins, length * 0.018)
    albedo = _albedo(rng, look, veins, net, alpha, length)
    colour = shade(albedo, height + puckers * length * look.blister, light, look.sheen, look.gloss)
    midrib = placed.veins[0].points + origin
    return Sprite(origin, colour, alpha, height, labels, midrib)


def draw_cutout(rng: Generator, cutout: Cutout, look: Look, pose: Pose, light: Light) -> Sprite:
    rows, columns = cutout.alpha.shape
    side = max(rows, columns) / 1.2
    upright = (
        affine.shift(0.5, 0)
        @ affine.scale(1 / side, rng.choice([-1, 1]) / side)
        @ affine.turn(rng.uniform(0, 7))
        @ affine.shift(-columns / 2, -rows / 2)
    )
    corners = np.array([[0, 0], [columns, 0], [0, rows], [columns, rows]])
    origin, shape = strokes.bounds(affine.apply(pose.matrix @ upright, corners), 2)
    to_crop = affine.shift(*-origin) @ pose.matrix
    texture = affine.warp_smoothly(cutout.relative_colour, to_crop @ upright, shape[::-1])
    alpha = affine.warp_smoothly(cutout.alpha, to_crop @ upright, shape[::-1])
    height = _bulk_height(rng, shape, to_crop, pose, look, np.array([[0, 0], [1.0, 0]]))
    albedo = texture * colours.vary(rng, look.colour, 0.12)
    return Sprite(origin, shade(albedo, height, light, look.sheen / 2, look.gloss), alpha, height)


def _draw_veins(blade: Blade, shape: tuple[int, int], length_px: float) -> tuple[Array, Array]:
    """How strongly a vein shows in each pixel, and its VeinClass."""
    veins = blade.veins[::-1]
    widths = [max(vein.width * length_px, MIN_LABEL_WIDTH_PX) for vein in veins]
    ribbons = [
        curves.ribbon(vein.points, width, max(width * VEIN_TAPER, 0.8))
        for vein, width in zip(veins, widths, strict=True)
    ]
    strengths = [
        vein.strength * vein.width * length_px / width
        for vein, width in zip(veins, widths, strict=True)
    ]
    branches = [
        ribbon
        for ribbon, vein in zip(ribbons[:-1], veins, strict=False)
        if vein.strength >= MIN_LABELLED_STRENGTH
    ]
    labels = np.zeros(shape, np.uint8)
    labels[strokes.fill(shape, branches, [1] * len(branches)) > 0.45] = VeinClass.BRANCH
    labels[strokes.fill(shape, ribbons[-1:], [1]) > 0.45] = VeinClass.MAIN
    return noise.blur(strokes.fill(shape, ribbons, strengths), length_px * 0.004), labels


def _bulk_height(
    rng: Generator, shape: tuple[int, int], to_crop: Array, pose: Pose, look: Look, midrib: Array
) -> Array:
    """The blade's tilt, fold, droop and waves."""
    rows, columns = np.ogrid[: shape[0], : shape[1]]
    along, across = (a * columns + b * rows + c for a, b, c in np.linalg.inv(to_crop)[:2])
    aside = across - np.interp(along, *midrib.T)
    fold, curl, droop = rng.normal([0.25, -0.3, -0.1], [0.4, 0.7, 0.35]) * look.waviness
    height = along * np.sin(pose.pitch) + across * np.sin(pose.roll) + droop * (along - 0.5) ** 2
    height += fold * np.sqrt(aside * aside + 2e-4) + curl * aside * aside
    height += 0.02 * look.waviness * noise.blobs(rng, shape, pose.length_px * 0.3)
    return np.asarray(height * pose.length_px, np.float32)


def _albedo(
    rng: Generator, look: Look, veins: Array, net: Array, alpha: Array, length_px: float
) -> Array:
    shape, colour = veins.shape, colours.vary(rng, look.colour, 0.11)
    pale = np.minimum(colour * np.array([1.9, 1.6, 1.5], np.float32) + 0.08, 1)
    patches = noise.blobs(rng, shape, length_px * 0.4)
    brightness = 1 + 0.04 * patches + rng.uniform(0.01, 0.04) * noise.clouds(rng, shape, 2)
    if look.grain is not None:
        brightness += noise.cut_from(rng, look.grain, shape, max(0.5, length_px / 260))
    tint = rng.normal(0, 0.02, 3).astype(np.float32)
    albedo = (colour + patches[..., None] * tint) * brightness[..., None]
    paleness = look.vein_contrast * 1.4 * (veins + 0.4 * look.netting * (1 - net))
    if look.rim:
        edge = 1 - noise.blur(alpha, max(0.6, length_px * 0.008))
        paleness += look.rim * np.minimum(edge * 2.5, 1)
    albedo = colours.mix(albedo, pale, np.minimum(paleness, 1))
    if look.marbling:
        near = noise.blur(veins, length_px * 0.015) * 3 + 0.3 * (1 - net)
        silver = np.clip(near + 0.25 * noise.blobs(rng, shape, length_px * 0.06) - 0.6, 0, 0.5)
        albedo = colours.mix(
            albedo, np.array([0.8, 0.88, 0.84], np.float32), silver * 2 * look.marbling
        )
    if look.spots:
        field = noise.clouds(rng, shape, length_px * noise.log_uniform(rng, 0.01, 0.05))
        stain = colours.pick(rng, (25, 68), (0.05, 0.75), (0.45, 0.92))
        albedo = colours.mix(albedo, stain, np.clip((field - 3 + 2.2 * look.spots) * 1.5, 0, 0.85))
    return albedo
