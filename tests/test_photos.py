import struct
import zlib

import cv2
import numpy as np
import pytest
from PIL import ExifTags, Image

from midrib.core.errors import MidribError, UnreadablePhoto
from midrib.io.folders import find_photos
from midrib.io.photos import read_frame
from midrib.phenotyping.quality import warnings

Turn = Image.Transpose
STORED_AS = {
    2: Turn.FLIP_LEFT_RIGHT,
    3: Turn.ROTATE_180,
    4: Turn.FLIP_TOP_BOTTOM,
    5: Turn.TRANSPOSE,
    6: Turn.ROTATE_90,
    7: Turn.TRANSVERSE,
    8: Turn.ROTATE_270,
}


@pytest.fixture
def rgb():
    rows, columns = np.indices((48, 64))
    return np.dstack([rows * 5, columns * 4, rows + columns]).astype(np.uint8)


def difference(photo, rgb):
    return np.abs(read_frame(photo).pixels.astype(int) - rgb).mean()


@pytest.mark.parametrize("suffix", ["jpg", "png", "tif", "webp"])
@pytest.mark.parametrize("orientation", STORED_AS)
def test_every_exif_orientation_is_read_upright(tmp_path, rgb, orientation, suffix):
    exif, path = Image.Exif(), tmp_path / f"photo.{suffix}"
    exif[ExifTags.Base.Orientation] = orientation
    Image.fromarray(rgb).transpose(STORED_AS[orientation]).save(path, exif=exif)
    assert difference(path, rgb) < 3
    with Image.open(path) as image:
        assert difference(image, rgb) < 3


@pytest.mark.parametrize(
    ("mode", "name"),
    [
        ("RGBA", "a.png"),
        ("P", "a.png"),
        ("CMYK", "a.JPG"),
        ("CMYK", "a.tif"),
        ("RGB", "南瓜 é.bmp"),
    ],
)
def test_any_colour_mode_gives_the_rgb_picture(tmp_path, rgb, mode, name):
    Image.fromarray(rgb).convert(mode, palette=Image.Palette.ADAPTIVE).save(tmp_path / name)
    assert difference(tmp_path / name, rgb) < 4


@pytest.mark.parametrize("suffix", ["png", "tif"])
@pytest.mark.parametrize("bits", [12, 16])
@pytest.mark.parametrize("channels", [[1], [2, 1, 0]])
def test_16_bit_files_give_the_8_bit_picture(tmp_path, rgb, suffix, bits, channels):
    path = tmp_path / f"deep.{suffix}"
    cv2.imwrite(str(path), rgb[..., channels].astype(np.uint16) << (bits - 8))
    assert difference(path, rgb[..., channels[::-1]]) == 0


def test_heic_is_read_with_its_extra(tmp_path, rgb):
    pytest.importorskip("pillow_heif").from_pillow(Image.fromarray(rgb)).save(tmp_path / "a.HEIC")
    assert difference(tmp_path / "a.HEIC", rgb) < 4


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda jpeg: b"", "empty"),
        (lambda jpeg: b"leaf,area", "not an image"),
        (lambda jpeg: jpeg[: len(jpeg) // 2], "truncated"),
    ],
)
def test_a_damaged_file_is_named_with_its_cause(tmp_path, tray_photo, damage, cause):
    (tmp_path / "bad.jpg").write_bytes(damage(tray_photo.read_bytes()))
    with pytest.raises(UnreadablePhoto, match=f"bad.jpg: .*{cause}"):
        read_frame(tmp_path / "bad.jpg")


@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
@pytest.mark.parametrize("side", [15_000, 60_000])
def test_a_huge_photo_is_refused_from_its_header(tmp_path, rgb, side):
    path = tmp_path / "huge.png"
    Image.fromarray(rgb).save(path)
    png = bytearray(path.read_bytes())
    png[16:24] = struct.pack(">II", side, side)
    png[29:33] = struct.pack(">I", zlib.crc32(png[12:29]))
    path.write_bytes(png)
    with pytest.raises(UnreadablePhoto, match="200 MP"):
        read_frame(path)


@pytest.mark.parametrize("array", [np.zeros((3, 9, 9), "u1"), np.zeros((9, 9, 3)), np.zeros(0)])
def test_an_array_that_is_no_photo_is_refused(array):
    with pytest.raises(UnreadablePhoto, match="A photo's"):
        read_frame(array)


def test_folders_give_unique_names_and_no_system_files_or_outputs(tmp_path):
    wanted = ["a/x.JPG", "b/x.JPG", "南瓜/é.png"]
    for name in [*wanted, "._x.jpg", "Thumbs.db", ".cache/x.jpg", "out/overlays/x.JPG.cut.jpg"]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "a/loop").symlink_to(tmp_path / "a")
    assert list(find_photos([tmp_path])) == wanted
    assert list(find_photos([tmp_path / "a", tmp_path / "b/x.JPG", tmp_path / "a"])) == wanted[:2]
    with pytest.raises(MidribError, match="no photos"):
        find_photos([tmp_path / "out"])


@pytest.mark.parametrize(
    ("spoil", "expected"),
    [
        (lambda rgb: rgb, []),
        (lambda rgb: cv2.GaussianBlur(rgb, (0, 0), 5), ["blurred"]),
        (lambda rgb: rgb // 8, ["underexposed"]),
        (lambda rgb: rgb * 6.0, ["overexposed"]),
        (lambda rgb: rgb * [1.3, 0.4, 1], ["colour_cast"]),
    ],
)
def test_a_spoilt_photo_gets_its_warning(tray_photo, spoil, expected):
    spoilt = spoil(read_frame(tray_photo).pixels).clip(0, 255).astype(np.uint8)
    assert warnings(read_frame(spoilt)) == expected
