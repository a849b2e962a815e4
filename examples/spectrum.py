"""The pumpkin paper's spectral analysis (section 3.2), on the largest leaf of a photo.

    python examples/spectrum.py PHOTO OUT.png

The top row shows the leaf, its reconstruction from the highest frequencies, its Laplacian, and the
response of the vein model's first DFC. Below each is its spectrum. It needs the `train` extra.
"""

import sys

import cv2
import numpy as np
import torch
from PIL import Image

import midrib
from midrib.core import defaults
from midrib.core.arrays import Array
from midrib.geometry.windows import leaf_to_crop
from midrib.inference.card import locate
from midrib.inference.veins import leaf_crop
from midrib.io.photos import read_frame
from midrib.networks.dreformer.config import DREFormerConfig
from midrib.networks.dreformer.dfc import DynamicFrequencyConv
from midrib.networks.dreformer.model import DREFormer
from midrib.training.export import load_weights

HIGH_ENERGY_SHARE = 0.12
PANEL_PX = 384


def high_frequencies(grey: Array, share: float = HIGH_ENERGY_SHARE) -> Array:
    """What the highest frequencies that hold `share` of the energy show. The mean has none."""
    waves = np.fft.fft2(grey - grey.mean())
    radii = np.hypot(*np.meshgrid(*map(np.fft.fftfreq, grey.shape), indexing="ij"))
    order = np.argsort(-radii, axis=None)
    energy = np.cumsum(np.abs(waves).ravel()[order] ** 2)
    cutoff = radii.ravel()[order[np.searchsorted(energy, share * energy[-1])]]
    return np.fft.ifft2(waves * (radii >= cutoff)).real


def dfc_response(network: DREFormer, crop: Array) -> Array:
    dfc = next(block for block in network.modules() if isinstance(block, DynamicFrequencyConv))
    outputs = []
    with dfc.register_forward_hook(lambda *call: outputs.append(call[-1])), torch.no_grad():
        network.eval()(torch.tensor(crop)[None])
    return outputs[0][0].mean(0).numpy()


def spectrum(image: Array) -> Array:
    return np.log1p(np.abs(np.fft.fftshift(np.fft.fft2(image - image.mean()))))


def panel(values: Array) -> Array:
    levels = np.interp(values, np.percentile(values, [1, 99]), [0, 255]).astype(np.uint8)
    return cv2.resize(levels, (PANEL_PX, PANEL_PX))


if __name__ == "__main__":
    photo, out = sys.argv[1:]
    frame, (folder, card) = read_frame(photo), locate(defaults.VEIN_MODEL, "veins")
    if not (masks := [leaf.mask for leaf in midrib.find_leaves(frame)]):
        sys.exit(f"No leaf was found in {photo}.")
    mask = max(masks, key=lambda mask: mask.area_px)
    large, small = (
        leaf_crop(frame, mask, leaf_to_crop(mask, side), side)
        for side in (PANEL_PX, card.preprocessing.side_px)
    )
    load_weights(network := DREFormer(DREFormerConfig(**card.config)), folder)
    grey, inside = large[..., :3].mean(2), cv2.erode(large[..., 3], np.ones((9, 9))) > 0
    grey[~inside] = grey[inside].mean()  # or the outline would hold most of the energy
    images = [grey, high_frequencies(grey), cv2.Laplacian(grey, -1), dfc_response(network, small)]
    rows = [[panel(image) for image in images], [panel(spectrum(image)) for image in images]]
    Image.fromarray(np.block(rows)).save(out)
