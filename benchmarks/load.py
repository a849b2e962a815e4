"""Posts frames to `midrib serve` from eight clients, bad ones among them, and checks each answer.

python benchmarks/load.py [REQUESTS]
"""

import json
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256
from io import BytesIO
from pathlib import Path

import httpx
import numpy as np
import psutil
from PIL import Image

CLIENTS, SIDE_PX = 8, 160  # a frame of about one seedling, so that a run takes minutes
TRAY = Path(__file__).parents[1] / "examples/rendered-tray.jpg"


def frames() -> list[bytes]:
    """Sixteen good ones, then four bad."""
    crops = []
    for x, y in np.ndindex(4, 4):
        box = 150 * x, 100 * y, 150 * x + SIDE_PX, 100 * y + SIDE_PX
        Image.open(TRAY).crop(box).save(file := BytesIO(), "JPEG", quality=92)
        crops.append(file.getvalue())
    Image.new("RGB", (SIDE_PX, SIDE_PX)).save(black := BytesIO(), "PNG")
    return [*crops, crops[0][:2000], b"", b"no image", black.getvalue()]


def load(client: httpx.Client, server: psutil.Process, requests: int) -> dict:
    photos, memory_mb = frames(), {}

    def post(number: int) -> httpx.Response:
        photo = photos[number % len(photos)]
        return client.post("/cuts", files={"photo": photo}, data={"frame_id": number})

    alone = [post(number) for number in range(len(photos))]

    def trial(number: int) -> tuple[bool, bool, float]:
        response, expected = post(number), alone[number % len(photos)]
        answer, digest = response.json(), sha256(photos[number % len(photos)]).hexdigest()
        if (number + 1) % (requests // 5) == 0:
            memory_mb[number + 1] = round(server.memory_info().rss / 1e6)
        is_own = (answer["frame_id"], answer["photo_sha256"]) == (str(number), digest)
        is_same = (response.status_code, answer["leaves"]) == (
            expected.status_code,
            expected.json()["leaves"],
        )
        return is_own and is_same, response.is_success, response.elapsed.total_seconds()

    with ThreadPoolExecutor(CLIENTS) as pool:
        right, good, seconds = map(np.array, zip(*pool.map(trial, range(requests)), strict=True))
    return {
        "requests": requests,
        "bad_frames": int((~good).sum()),
        "mixed_up": int((~right).sum()),
        "alone_p50_ms": round(1000 * np.median([r.elapsed.total_seconds() for r in alone[:16]])),
        **{f"p{n}_ms": round(1000 * np.percentile(seconds[good], n)) for n in (50, 99)},
        "memory_mb": memory_mb,
    }


if __name__ == "__main__":
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
    words = [Path(sys.executable).with_name("midrib"), "serve", "--port", str(port)]
    with subprocess.Popen(words, stdout=subprocess.PIPE) as process:
        try:
            process.stdout.readline()
            address = f"http://127.0.0.1:{port}"
            with httpx.Client(base_url=address, trust_env=False, timeout=60) as client:
                requests = int([*sys.argv, 10_000][1])
                print(json.dumps(load(client, psutil.Process(process.pid), requests)))
        finally:
            process.kill()
