"""Charts as the JSON that www/js/charts/chart.js draws."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import orjson
from htmltools import Tag, tags
from numpy.typing import ArrayLike

from .axes import Axis
from .layout import lay_out
from .marks import Chart, Mark


def to_json(charts: Chart | Sequence[Chart]) -> str:
    """One chart, or several to be drawn as small multiples."""
    pool = _ColumnPool()
    described = [_chart(c, pool) for c in ([charts] if isinstance(charts, Chart) else charts)]
    picture = {"charts": described, "columns": pool.columns}
    return orjson.dumps(picture, option=orjson.OPT_SERIALIZE_NUMPY).decode()


def embedded_chart(picture: Chart | Sequence[Chart], *, titled: bool = False) -> Tag:
    """A chart inside other HTML, with no output or download of its own."""
    return tags.div(data_chart=to_json(picture), class_="titled" if titled else None)


class _ColumnPool:
    """Marks share most of their columns, so each distinct one is sent once."""

    def __init__(self) -> None:
        self.columns: list[Any] = []
        self._seen: dict[tuple[object, int, bytes], int] = {}

    def add(self, values: ArrayLike, decimals: int = 6) -> int:
        array = np.asarray(values)
        if array.dtype.kind == "f":
            array = array.round(decimals)
        key = array.dtype, array.ndim, array.tobytes()
        if key not in self._seen:
            self._seen[key] = len(self.columns)
            numeric = array.ndim and array.dtype.kind in "fi"
            self.columns.append(np.ascontiguousarray(array) if numeric else array.tolist())
        return self._seen[key]


def _chart(chart: Chart, pool: _ColumnPool) -> dict[str, Any]:
    frames = chart.frames
    start = frames.start if frames else 0
    panels = [(chart.y, lay_out(chart.marks, chart.x, chart.y, chart.aspect, start, chart.inset))]
    if strip := chart.strip:
        panels.append((strip.y, lay_out(strip.marks, chart.x, strip.y, 6, start)))
    return {
        "title": chart.title,
        "headed": chart.headed,
        "alt": " ".join([chart.alt, *(f"{line}." for line in chart.inset)]),
        "numbers": bool(chart.numbers),
        "caption": chart.caption,
        "aspect": chart.aspect,
        "x": _axis(chart.x),
        "panels": [{"y": _axis(y), "marks": [_mark(m, pool) for m in ms]} for y, ms in panels],
        "frames": frames,
    }


def _axis(axis: Axis) -> dict[str, Any]:
    return {"label": axis.label, "ticks": axis.placed_ticks()}


def _mark(mark: Mark, pool: _ColumnPool) -> dict[str, Any]:
    tips = mark.tips
    return {
        **mark.style,
        "kind": mark.kind,
        "tone": mark.tone,
        "size": len(mark),
        "columns": {name: pool.add(values) for name, values in mark.columns.items()},
        "starts": None if mark.starts is None else pool.add(mark.starts),
        "tips": tips and {"template": tips.template, "columns": [*map(pool.add, tips.columns)]},
    }
