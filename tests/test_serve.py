import json
import os
import shutil
import socket
from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256
from io import BytesIO

import pytest
from helpers import MIDRIB, run, started, until
from PIL import Image

httpx = pytest.importorskip("httpx")
pytest.importorskip("fastapi")

TOKEN = "a-long-token"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("server")
    (folder / "inbox").mkdir()
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
    limits = "--queue", 3, "--max-mb", 2, "--keep-skips", folder / "skips"
    with (
        started(MIDRIB, "serve", "--port", port, "--source", folder / "inbox", *limits, port=port),
        httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=60) as client,
    ):
        client.folder = folder
        yield client


def test_a_posted_frame_gets_robot_cuts_and_its_id_back(server, rgbd):
    names = {"photo": "photos/a.png", "depth": "depth/a.png", "camera": "camera.json"}
    files = {field: (rgbd / name).read_bytes() for field, name in names.items()}
    answer = server.post("/cuts", files=files, data={"frame_id": "南瓜 7", "keep": 0.6}).json()
    cuts = [leaf["cut"] for leaf in answer["leaves"] if leaf["cut"]]
    assert (answer["frame_id"], answer["photo_sha256"]) == (
        "南瓜 7",
        sha256(files["photo"]).hexdigest(),
    )
    assert {(cut["keep"], cut["robot"]["frame"]) for cut in cuts} == {(0.6, "base")}
    assert server.post("/leaves", files=files).json()["leaves"][0]["area_mm2"] > 100
    assert server.get("/health").json()["latency_ms"]["cuts"]["p50"] > 0
    assert "/cuts" in server.get("/openapi.json").json()["paths"]
    assert list(server.folder.glob("skips/*.jpg"))


def test_a_bad_request_gets_an_error_with_its_id_and_no_cuts(server, tray_photo):
    good, dark = tray_photo.read_bytes(), BytesIO()
    Image.open(tray_photo).point(lambda level: level // 8).save(dark, "PNG")
    for files, data, cause in (
        ({"photo": good[:9000]}, {}, "truncated"),
        ({"photo": b""}, {}, "empty"),
        ({"photo": dark.getvalue()}, {}, "underexposed"),
        ({"photo": good, "depth": good}, {}, "depth_unit_mm"),
        ({"photo": good, "camera": b"[1"}, {}, "camera file"),
        ({"photo": good}, {"keep": "nan"}, "fraction"),
        ({"foto": good}, {}, "photo"),
    ):
        response = server.post("/cuts", files=files, data=data | {"frame_id": cause})
        answer = response.json()
        assert (response.status_code, answer["frame_id"], answer["leaves"]) == (422, cause, [])
        assert cause in answer["error"]


def test_requests_past_a_limit_are_turned_away_and_none_is_mixed_up(server, tray_photo):
    assert server.post("/cuts", files={"photo": bytes(3 * 10**6)}).status_code == 413
    for header in ({"Host": "greenhouse.example"}, {"Origin": "https://greenhouse.example"}):
        assert server.get("/health", headers=header).status_code == 403
    photos = [tray_photo.read_bytes() + bytes(n) for n in range(8)]
    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(lambda photo: server.post("/cuts", files={"photo": photo}), photos))
    assert {answer.status_code for answer in answers} == {200, 503}
    for photo, answer in zip(photos, answers, strict=True):
        assert answer.is_error or answer.json()["photo_sha256"] == sha256(photo).hexdigest()


def test_other_machines_need_a_token(port):
    assert "MIDRIB_TOKEN" in run("serve", "--host", "0.0.0.0").stderr
    with started(
        MIDRIB, "serve", "--port", port, port=port, env=os.environ | {"MIDRIB_TOKEN": TOKEN}
    ):
        for path, token, status in (
            ("health", "wrong", 401),
            ("health", TOKEN, 200),
            ("", "x", 200),
        ):
            headers = {"Authorization": f"Bearer {token}"}
            response = httpx.get(
                f"http://127.0.0.1:{port}/{path}", headers=headers, trust_env=False
            )
            assert response.status_code == status


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
def test_the_page_shows_cuts_moves_them_and_watches_the_camera(server, tray_photo, canopy_photo):
    api = pytest.importorskip("playwright.sync_api")
    with api.sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page, asked = browser.new_page(), []
        page.on("request", lambda request: asked.append(request.url))
        page.goto(str(server.base_url))
        page.set_input_files("#photo", tray_photo)
        api.expect(page.locator("#rows")).to_contain_text("skip: out of frame", timeout=30_000)
        with page.expect_response("**/cuts"):
            page.fill("#keep", "0.65")
        api.expect(page.locator("#view")).not_to_have_class("waiting")
        with page.expect_download() as download:
            page.click("#download")
        assert json.loads(download.value.path().read_text())["settings"]["keep"] == 0.65
        page.check("#watch")

        def shows_the_canopy():
            shutil.copy(canopy_photo, server.folder / "inbox")
            page.wait_for_timeout(1000)
            return ", 0 cuts" in page.inner_text("#message")

        until(shows_the_canopy)
    assert all(url.startswith((str(server.base_url), "data:", "blob:")) for url in asked)
