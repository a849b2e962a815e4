"""A folder of photos, from start to tables: resuming, columns, regions and tracks."""

import json
import os
import re
import resource
import shutil
import subprocess
from dataclasses import replace
from datetime import datetime
from pathlib import Path

import numpy as np
import pytest
import tracking
from helpers import MIDRIB, rows, run, started, until
from hypothesis import given
from hypothesis import strategies as st
from PIL import ExifTags, Image

from midrib.io.metadata import Metadata, time_in
from midrib.phenotyping.tracking import Tracker
from midrib.rendering.kinds import SceneKind
from midrib.rendering.render import render_scene

FAST = "--model", "fast"
FILES = "leaves.json", "leaves.csv", "images.csv"


@pytest.fixture(scope="module")
def photos(tmp_path_factory):
    folder = tmp_path_factory.mktemp("photos")
    for day in range(8):
        image = render_scene(SceneKind.GROWTH, 2, 288, 192, day=day / 2).image
        Image.fromarray(image).save(folder / f"bed1_2025-03-{day + 1:02}.jpg")
    return folder


@pytest.fixture(scope="module")
def expected(photos, tmp_path_factory):
    out = tmp_path_factory.mktemp("expected")
    run("leaves", photos, "--out", out, *FAST)
    return contents(out)


def contents(out):
    return [(out / name).read_text() for name in FILES]


def overlays(out):
    return {path.name: path.stat().st_mtime_ns for path in out.glob("overlays/[!.]*")}


def test_a_killed_run_resumes_and_only_changes_are_redone(photos, expected, tmp_path):
    folder, out = shutil.copytree(photos, tmp_path / "in"), tmp_path / "out"
    words = "leaves", folder, "--out", out, *FAST
    with started(MIDRIB, *words, "--workers", 2):
        until(lambda: len(overlays(out)) > 2)
    first = min(overlays(out).items())
    run(*words)
    assert contents(out) == expected
    assert first in (done := overlays(out)).items()
    shutil.copy2(folder / "bed1_2025-03-08.jpg", folder / "bed1_2025-03-01.jpg")
    (folder / "bed1_2025-03-02.jpg").unlink()
    run(*words)
    assert [name for name, time in overlays(out).items() if time != done[name]] == [first[0]]
    assert len(rows(out / "images.csv")) == 7
    run(*words, "--mm-per-px", 2, "--frames", 1)
    assert float(rows(out / "images.csv")[0]["area_mm2"]) > 0


def test_a_full_disk_is_named_and_loses_nothing(photos, expected, tmp_path):
    words = "leaves", photos, "--out", tmp_path, *FAST
    run(*words, "--frames", 2)
    before = contents(tmp_path)

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (150_000, 150_000))

    full = subprocess.run([MIDRIB, *words], preexec_fn=limit, capture_output=True, text=True)
    assert (full.returncode, "disk is full" in full.stderr) == (2, True)
    assert contents(tmp_path) == before
    run(*words)
    assert contents(tmp_path) == expected


def test_a_two_node_ray_cluster_that_loses_a_worker_gives_the_local_result(
    photos, expected, tmp_path
):
    os.environ |= {"RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}
    small = {"num_cpus": 1, "object_store_memory": 10**8}
    cluster = pytest.importorskip("ray.cluster_utils").Cluster(
        head_node_args=small | {"include_dashboard": False}, initialize_head=True
    )
    psutil = pytest.importorskip("psutil")

    def busy_workers():
        own = psutil.Process().children(recursive=True)
        return [process for process in own if process.name().startswith("ray::measure")]

    try:
        cluster.add_node(**small)
        with started(
            MIDRIB, "leaves", photos, "--out", tmp_path, *FAST, "--ray", cluster.address
        ) as job:
            until(busy_workers)[0].kill()
            assert job.wait(120) == 0
    finally:
        cluster.shutdown()
    assert contents(tmp_path) == expected


def test_columns_regions_parquet_and_label_pngs(photos, tmp_path):
    parquet, folder = pytest.importorskip("pyarrow.parquet"), tmp_path / "in"
    folder.mkdir()
    image, exif = Image.open(photos / "bed1_2025-03-01.jpg"), Image.Exif()
    exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = "2025:04:05 06:07:08"
    image.save(folder / "007_<script>.jpg", exif=exif)
    image.save(folder / "odd.jpg")
    (tmp_path / "plan.csv").write_text("Photo;treatment;score\n007_<script>;=1+1;3\n")
    columns = "--pattern", "{plot}_*", "--table", tmp_path / "plan.csv", "--grid", "2x3"
    assert (
        run(
            "leaves", folder, "--out", tmp_path, *FAST, *columns, "--parquet", "--label-pngs"
        ).exit_code
        == 0
    )
    first, odd = rows(tmp_path / "images.csv")
    assert [first[name] for name in ("plot", "treatment", "score_given")] == ["007", "'=1+1", "3"]
    assert (first["time"], odd["time"], odd["warnings"]) == (
        "2025-04-05 06:07:08",
        "",
        "no_metadata",
    )
    plants = rows(tmp_path / "plants.csv")[:6]
    assert [plant["region"] for plant in plants] == ["A1", "A2", "A3", "B1", "B2", "B3"]
    assert sum(int(plant["area_px"]) for plant in plants) == int(first["area_px"])
    leaves = parquet.read_table(
        tmp_path / "leaves.parquet", filters=[("image_id", "=", 1)]
    ).to_pydict()
    assert (leaves["treatment"][0], leaves["time"][0].hour) == ("=1+1", 6)
    ids = np.asarray(Image.open(tmp_path / "labels/007_<script>.jpg.leaves.png"))
    assert (ids.dtype, np.bincount(ids.ravel())[1:].tolist()) == (np.uint16, leaves["area_px"])
    report = (tmp_path / "report.html").read_text()
    assert "<script>" not in report
    assert "no_metadata" in report
    assert run("leaves", folder, "--out", tmp_path, *FAST, "--parquet").exit_code == 0


def test_regions_come_from_labelme_or_a_table(photos, tmp_path):
    shape = {"label": "left", "shape_type": "rectangle", "points": [[0, 0], [96, 192]]}
    (tmp_path / "r.json").write_text(json.dumps({"imagePath": "a.jpg", "shapes": [shape]}))
    (tmp_path / "r.csv").write_text("name,left_px,top_px,width_px,height_px\nleft,0,0,96,192\n")
    for name in ("r.json", "r.csv"):
        run("leaves", photos, "--frames", 1, "--regions", tmp_path / name, "--out", tmp_path, *FAST)
        for leaf in rows(tmp_path / "leaves.csv"):
            assert leaf["region"] == ("left" if float(leaf["centroid_x_px"]) < 96 else "")


@given(
    st.datetimes(datetime(1990, 1, 1), datetime(2090, 1, 1)),
    st.sampled_from(
        ["IMG_%Y%m%d_%H%M%S", "cam2/%Y-%m-%dT%H-%M-%S", "%Y-%m-%d %H.%M.%S", "PXL_%Y%m%d_%H%M%S123"]
    ),
)
def test_a_time_is_read_from_a_name(time, form):
    assert time_in(time.strftime(form) + ".jpg") == time.replace(microsecond=0)


@pytest.mark.parametrize("name", ["IMG_2031.jpg", "01-02-2024.jpg", "20251399.jpg"])
def test_no_time_is_guessed(name):
    assert time_in(name) is None


def test_a_table_that_says_two_things_of_one_photo_is_refused(tmp_path):
    (tmp_path / "t.csv").write_text("file,plot\na.jpg,1\nA.JPG,2\n")
    with pytest.raises(ValueError, match="row 3"):
        Metadata(None, tmp_path / "t.csv", ["a.jpg"])


@pytest.mark.parametrize("key", ["a", "A.JPG", "day/a.jpg", "C:\\photos\\day\\a.jpg"])
def test_a_table_may_name_a_photo_in_several_ways(tmp_path, key):
    (tmp_path / "t.csv").write_text(f"plot,file\n1,{key}\n2,b.jpg\n")
    metadata = Metadata(None, tmp_path / "t.csv", ["day/a.jpg", "night/c.jpg"])
    assert [metadata.of(name) for name in ("day/a.jpg", "night/c.jpg")] == [
        ({"plot": "1"}, True),
        ({}, False),
    ]


def test_exact_masks_keep_their_ids_across_gaps_and_a_knocked_camera():
    tracker, truths, tracks = Tracker(), [], []
    for number, day in enumerate([0, 0.3, 1, 1.4, 3, 3.5, 4, 5, 7, 7.2, 9]):
        leaves = render_scene(SceneKind.GROWTH, 0, 480, 320, day=day).leaves
        shown = [leaf for leaf in leaves if (leaf.track + number) % 9]
        truths.append({f.track: replace(f.visible, x=f.visible.x + 40 * (day > 3)) for f in shown})
        assert tracker.follow([]) == []
        tracks.append(
            dict(zip(tracker.follow([*truths[-1].values()]), truths[-1].values(), strict=True))
        )
    assert tracking.idf1(truths, tracks) > 0.95


def test_two_cameras_are_two_series_but_a_folder_a_day_is_one(photos, tmp_path):
    first, second = sorted(photos.iterdir())[:2]
    layouts = {"days": ("1", "2"), "cameras": ("a", "a", "b", "b")}
    for name, folders in layouts.items():
        for folder, photo in zip(folders, (first, second) * 2, strict=False):
            (tmp_path / name / folder).mkdir(parents=True, exist_ok=True)
            shutil.copy(photo, tmp_path / name / folder)
        run("track", tmp_path / name, "--out", tmp_path / f"{name}-out", *FAST)
        tracks = rows(tmp_path / f"{name}-out/tracks.csv")
        assert len({track["series"] for track in tracks}) == len(folders) // 2
        assert np.median([int(track["photos"]) for track in tracks]) == 2


def test_the_tutorials_commands_end_in_a_growth_plot(tmp_path):
    text = (Path(__file__).parents[1] / "docs/tutorial.md").read_text()
    script = "\n".join(re.findall(r"```sh\n(.*?)```", text, re.DOTALL))
    path = {"PATH": f"{MIDRIB.parent}{os.pathsep}{os.environ['PATH']}"}
    subprocess.run(["bash", "-ec", script], cwd=tmp_path, env=os.environ | path, check=True)
    rates = [row["relative_growth_per_day"] for row in rows(tmp_path / "results/tracks.csv")]
    assert np.median([float(rate) for rate in rates if rate]) > 0.02
    assert "Area of each leaf" in (tmp_path / "results/report.html").read_text()
