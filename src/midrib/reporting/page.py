"""The parts of a self-contained web page. Every text given is escaped."""

from base64 import b64encode
from collections.abc import Mapping, Sequence
from html import escape
from io import BytesIO
from pathlib import Path

import numpy as np
from PIL import Image

from midrib.core.arrays import Rgb
from midrib.io.atomic import replacing
from midrib.io.provenance import Provenance

STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; max-width: 70em; margin: 2em auto; padding: 0 1em }
table { border-collapse: collapse; display: block; overflow-x: auto }
td, th { padding: .15em .8em; text-align: right; border-bottom: 1px solid #ddd }
td:first-child, th:first-child { text-align: left }
img { width: 100% } svg { max-width: 100%; font-size: 12px } figure { margin: 1.5em 0 }
"""
LINE_COLOURS = "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000", "#999"
PLOT_PX, MARGIN_PX, LEGEND_PX = (420, 240), 45, 170


def write_page(path: Path, title: str, parts: list[str], provenance: Provenance) -> None:
    head = f'<meta charset="utf-8"><meta name="generator" content="{escape(provenance.as_text())}">'
    text = f"<!doctype html>{head}<title>{escape(title)}</title><style>{STYLE}</style>"
    with replacing(path) as draft:
        draft.write_text("\n".join([text, element("h1", title), *parts]), "utf-8", "replace")


def element(tag: str, text: object) -> str:
    return f"<{tag}>{escape(str(text))}</{tag}>"


def table(columns: Mapping[str, Mapping[str, object]]) -> str:
    """A row for each name in any column."""
    rows = ["".join(element("th", title) for title in ["", *columns])]
    for name in dict.fromkeys(name for column in columns.values() for name in column):
        cells = [name, *(column.get(name) for column in columns.values())]
        rows.append("".join(element("td", "" if cell is None else cell) for cell in cells))
    return f"<table><tr>{'</tr><tr>'.join(rows)}</tr></table>"


def picture(pixels: Rgb, caption: str) -> str:
    Image.fromarray(pixels).save(jpeg := BytesIO(), "JPEG", quality=82)
    source = f"data:image/jpeg;base64,{b64encode(jpeg.getvalue()).decode()}"
    return f'<figure>{element("figcaption", caption)}<img alt="" src="{source}"></figure>'


def plot(x_name: str, x: Sequence[float], lines: Mapping[str, Sequence[float]]) -> str:
    """Both axes start at zero."""
    (width, height), right = PLOT_PX, max(x) or 1
    top = float(np.nanmax(list(lines.values()))) or 1
    parts = [
        f'<path d="M0 0V{height}H{width}" fill="none" stroke="#888"/>',
        _text(-6, 4, f"{top:.3g}", "end"),
        _text(-6, height + 12, "0", "end"),
        _text(width, height + 16, f"{right:.3g}", "middle"),
        _text(width / 2, height + 16, x_name, "middle"),
    ]
    for number, (name, values) in enumerate(lines.items()):
        colour = LINE_COLOURS[number % len(LINE_COLOURS)]
        points = np.c_[np.divide(x, right) * width, (1 - np.divide(values, top)) * height]
        path = " ".join(f"{x:.1f},{y:.1f}" for x, y in points if np.isfinite(y))
        parts.append(f'<polyline points="{path}" fill="none" stroke="{colour}" stroke-width="2"/>')
        parts.append(f'<g fill="{colour}">{_text(width + 20, 16 * number + 8, name, "start")}</g>')
    size = width + MARGIN_PX + LEGEND_PX, height + MARGIN_PX
    box = f'viewBox="{-MARGIN_PX} -15 {size[0]} {size[1]}" width="{size[0]}"'
    return f"<svg {box}>{''.join(parts)}</svg>"


def _text(x: float, y: float, text: str, anchor: str) -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{escape(text)}</text>'
