"""Times the peers, in an environment of their own. All are untrained, and run on ONNX Runtime.

python peers.py WORK LEAVES_IN_SMALL LEAVES_IN_LARGE
"""

import json
import os
import sys
from pathlib import Path

os.environ |= {"YOLO_OFFLINE": "1", "YOLO_AUTOINSTALL": "0", "YOLO_VERBOSE": "0"}
os.environ |= {"YOLO_CONFIG_DIR": sys.argv[1], "ORT_DISABLE_TELEMETRY": "1"}

import numpy as np
import onnxruntime
import segmentation_models_pytorch as smp
import torch
from timing import milliseconds
from ultralytics import YOLO

SHAPE = 1, 3, 480, 640


def network_ms(path: Path, runs: int = 7) -> int:
    session = onnxruntime.InferenceSession(path)
    image = {session.get_inputs()[0].name: np.random.default_rng(0).random(SHAPE, np.float32)}
    return milliseconds(lambda: session.run(None, image), runs)


def unet(encoder: str) -> Path:
    if not (path := Path(f"{encoder}.onnx")).exists():
        network = smp.Unet(encoder, encoder_weights=None, classes=3).eval()
        torch.onnx.export(network, (torch.zeros(SHAPE),), path, dynamo=False)
    return path


def yolo_ms(name: str, leaves: int, runs: int) -> int:
    """From an array to full-size masks. With no threshold, it gives as many as it may."""
    model, photo = YOLO(GRAPH, task="segment"), np.load(f"{name}.npy")
    options = {"imgsz": SHAPE[2:], "conf": 0, "max_det": leaves, "retina_masks": True}
    return milliseconds(lambda: model.predict(photo, **options), runs)


os.chdir(sys.argv[1])
if not (GRAPH := Path("yolo26n-seg.onnx")).exists():
    YOLO("yolo26n-seg.yaml").export(format="onnx", imgsz=SHAPE[2:], simplify=False)
times = {
    "yolo network": network_ms(GRAPH),
    "yolo small": yolo_ms("small", int(sys.argv[2]), 7),
    "yolo large": yolo_ms("large", int(sys.argv[3]), 1),
    "mobile unet": network_ms(unet("tu-mobilenetv4_conv_small")),
    "vgg unet": network_ms(unet("vgg16"), 1),
}
Path("peers.json").write_text(json.dumps(times))
