"""The parts of a self-contained web page. Every text given is escaped."""

from base64 import b64encode
from collections.abc import Mapping
from html import escape
from io import BytesIO
from pathlib import Path

import numpy as np
from PIL import Image

from midrib.core.arrays import Array, Rgb
from midrib.io.atomic import replacing
from midrib.io.provenance import Provenance

STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; max-width: 70em; margin: 2em auto; padding: 0 1em }
table { border-collapse: collapse; display: block; overflow-x: auto }
td, th { padding: .15em .8em; text-align: right; border-bottom: 1px solid #ddd }
td:first-child, th:first-child { text-align: left }
img { width: 100% } svg { max-width: 100%; font-size: 12px } figure { margin: 1.5em 0 }
.gallery { display: grid; grid-template-columns: repeat(auto-fill, minmax(22em, 1fr)); gap: 0 1em }
.bar { height: 1em; background: #0072b2 } figcaption { overflow-wrap: anywhere }
"""
LINE_COLOURS = "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000", "#999"
PLOT_PX, MARGIN_PX, LEGEND_PX = (560, 260), 65, 170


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


def bars(counts: Mapping[str, int]) -> str:
    rows = (
        f'<tr>{element("td", name)}{element("td", count)}<td><div class="bar" '
        f'style="width:{20 * count / max(counts.values()):.1f}em"></div></td></tr>'
        for name, count in counts.items()
    )
    return f"<table>{''.join(rows)}</table>"


def plot(x_name: str, lines: Mapping[str, Array], y_name: str = "") -> str:
    """Each line is (points, 2). Both axes start at zero."""
    (width, height), parts = PLOT_PX, []
    x_ticks, y_ticks = (_ticks(most) for most in np.nanmax(np.vstack([*lines.values()]), axis=0))
    for x, tick in zip(np.linspace(0, width, len(x_ticks)), x_ticks, strict=True):
        parts.append(_text(x, height + 16, f"{tick:g}", "middle"))
    for y, tick in zip(np.linspace(height, 0, len(y_ticks)), y_ticks, strict=True):
        parts += [f'<path d="M0 {y}H{width}" stroke="#ddd"/>', _text(-6, y + 4, f"{tick:g}", "end")]
    parts += [_text(width / 2, height + 34, x_name, "middle"), _text(0, -10, y_name, "start")]
    for number, (name, line) in enumerate(lines.items()):
        colour = LINE_COLOURS[number % len(LINE_COLOURS)]
        points = line / (x_ticks[-1], -y_ticks[-1]) * PLOT_PX + (0, height)
        path = " ".join(f"{x:.1f},{y:.1f}" for x, y in points if np.isfinite(y))
        style = f'fill="none" stroke="{colour}" stroke-width="1.5"'
        parts.append(f'<polyline points="{path}" {style}>{element("title", name)}</polyline>')
        if len(lines) <= len(LINE_COLOURS):
            legend = _text(width + 20, 16 * number + 8, name, "start")
            parts.append(f'<g fill="{colour}">{legend}</g>')
    size = width + MARGIN_PX + LEGEND_PX, height + MARGIN_PX
    box = f'viewBox="{-MARGIN_PX} -25 {size[0]} {size[1]}" width="{size[0]}"'
    return f"<svg {box}>{''.join(parts)}</svg>"


def _ticks(most: float) -> Array:
    """Round numbers from 0 to at least `most`."""
    most = most if most > 0 else 1
    steps = 10 ** np.floor(np.log10(most / 5)) * np.array([1, 2, 5, 10])
    step = steps[np.argmax(steps >= most / 5)]
    return np.arange(np.ceil(most / step) + 1) * step


def _text(x: float, y: float, text: str, anchor: str) -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{escape(text)}</text>'
