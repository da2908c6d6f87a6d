"""A chart as plain data: a few marks in data coordinates, on two axes.

Every coordinate is an array, or one number for all items. NaN breaks a line and hides an item.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from calib_core.basics.validation import Ints

from .axes import Axis

Anchor = Literal["start", "middle", "end"]


@dataclass(frozen=True, eq=False)
class Tips:
    """Hover and focus text. The template's {0:.1%}, {1:.3f}, {2:,d} and {3} read the columns.

    Users' text belongs in a column, never in the template.
    """

    template: str
    columns: Sequence[ArrayLike]


@dataclass(frozen=True, eq=False)
class Mark:
    """Items of one kind in one tone. With `starts`, frame f shows `starts[f]:starts[f + 1]`."""

    kind: str
    columns: Mapping[str, NDArray[Any]]
    tone: str
    style: Mapping[str, Any]
    tips: Tips | None = None
    label: str = ""
    starts: Ints | None = None

    def __len__(self) -> int:
        return max((len(column) for column in self.columns.values() if column.ndim), default=1)

    def items(self, frame: int) -> dict[str, NDArray[Any]]:
        """The columns that one frame shows, all at full length."""
        shown = slice(None) if self.starts is None else slice(*self.starts[frame : frame + 2])
        size = len(self)
        return {
            name: (c if c.shape == (size,) else np.full(size, c))[shown]
            for name, c in self.columns.items()
        }

    def in_frames(self, starts: ArrayLike) -> "Mark":
        return replace(self, starts=np.asarray(starts, dtype=np.int64))

    def one_a_frame(self) -> "Mark":
        return self.in_frames(np.arange(len(self) + 1))


@dataclass(frozen=True)
class Frames:
    """The stops of a slider that plays in the browser, and optionally a caption for each."""

    label: str
    stops: Sequence[str]
    start: int = 0
    captions: Sequence[str] = ()


@dataclass(frozen=True, eq=False)
class Strip:
    """A low panel under the chart that shares its x axis."""

    y: Axis
    marks: Sequence[Mark]


@dataclass(frozen=True, eq=False)
class Series:
    """Plotted numbers under their names, for the CSV. `starts` splits frames, as in a `Mark`."""

    name: str
    columns: Mapping[str, ArrayLike]
    starts: Ints | None = None


@dataclass(frozen=True, eq=False)
class Chart:
    """`title` heads exports and small multiples; `alt` says in words what the picture shows.

    `aspect` is the plot's width over its height. A `headed` chart shows its title on the page
    too, and `inset` is lines of text for the plot's emptiest corner.
    """

    title: str
    alt: str
    x: Axis
    y: Axis
    marks: Sequence[Mark]
    aspect: float = 1.0
    caption: str = ""
    strip: Strip | None = None
    frames: Frames | None = None
    headed: bool = False
    inset: Sequence[str] = ()
    numbers: Sequence[Series] = ()

    def frame_at(self, frame: int | None) -> int:
        """The nearest frame that exists; for None, the one that the chart opens on."""
        if self.frames is None:
            return 0
        wanted = self.frames.start if frame is None else frame
        return min(max(wanted, 0), len(self.frames.stops) - 1)

    def caption_at(self, frame: int) -> str:
        return self.frames.captions[frame] if self.frames and self.frames.captions else self.caption


def captioned(
    title: str, caption: str, x: Axis, y: Axis, marks: Sequence[Mark], aspect: float = 1.0
) -> Chart:
    """A chart whose title and caption also serve as its text alternative."""
    return Chart(title, f"{title}. {caption}", x, y, marks, aspect, caption)


Tipped = Tips | Sequence[str] | None


class Style(TypedDict, total=False):
    """`width` is a stroke's, in pixels. With opacity 0, a mark is only a target for its tips.

    `ink` gives each box or segment its own share of the opacity.
    """

    opacity: float
    width: float
    dashed: bool
    arrow: bool
    hollow: bool
    tips: Tipped
    ink: ArrayLike


_USUAL: dict[str, Style] = {
    "line": {"dashed": False, "width": 2},
    "segments": {"arrow": False, "dashed": False, "width": 2},
    "points": {"hollow": False},
}


def line(
    x: ArrayLike, y: ArrayLike, tone: str = "model", *, label: str = "", **style: Unpack[Style]
) -> Mark:
    """A polyline. Its label finds a clear place beside it."""
    return replace(_mark("line", tone, {"x": x, "y": y}, style), label=label)


def points(
    x: ArrayLike, y: ArrayLike, tone: str = "model", radius: ArrayLike = 4, **style: Unpack[Style]
) -> Mark:
    """Dots, with radii in pixels."""
    return _mark("points", tone, {"x": x, "y": y, "radius": radius}, style)


def boxes(
    x0: ArrayLike,
    x1: ArrayLike,
    y0: ArrayLike,
    y1: ArrayLike,
    tone: str = "model",
    **style: Unpack[Style],
) -> Mark:
    return _mark("boxes", tone, {"x0": x0, "x1": x1, "y0": y0, "y1": y1}, style)


def segments(
    x0: ArrayLike,
    y0: ArrayLike,
    x1: ArrayLike,
    y1: ArrayLike,
    tone: str = "model",
    **style: Unpack[Style],
) -> Mark:
    return _mark("segments", tone, {"x0": x0, "y0": y0, "x1": x1, "y1": y1}, style)


def polygon(x: ArrayLike, y: ArrayLike, tone: str = "model", *, opacity: float = 0.2) -> Mark:
    return _mark("polygon", tone, {"x": x, "y": y}, {"opacity": opacity})


def band(
    x: ArrayLike, low: ArrayLike, high: ArrayLike, tone: str = "noise", *, opacity: float = 0.25
) -> Mark:
    """The area between two curves, broken wherever one of them is NaN."""
    table = np.stack(np.broadcast_arrays(x, low, high)).astype(np.float64)
    known = np.flatnonzero(np.isfinite(table).all(axis=0))
    outlines = [
        np.hstack([table[:2, run], table[::2, run[::-1]], [[np.nan], [np.nan]]])
        for run in np.split(known, np.flatnonzero(np.diff(known) > 1) + 1)
    ]
    xs, ys = np.hstack(outlines)
    return polygon(xs, ys, tone, opacity=opacity)


def labels(
    x: ArrayLike,
    y: ArrayLike,
    text: str | Sequence[str],
    tone: str = "ink",
    *,
    anchor: Anchor = "middle",
    dx: float = 0,
    dy: float = 0,
) -> Mark:
    """Text, centred vertically on its point, then moved by pixels (`dy` upwards)."""
    columns = {"x": np.asarray(x, float), "y": np.asarray(y, float), "text": np.asarray(text, str)}
    return Mark("labels", columns, tone, {"anchor": anchor, "dx": dx, "dy": dy})


def side_label(
    x: float, y: float, text: str, tone: str, *, left: bool, gap: float = 0, dy: float = 0
) -> Mark:
    """A label that stands `gap` pixels to the left or the right of its point."""
    return labels(
        x, y, text, tone, anchor="end" if left else "start", dx=-gap if left else gap, dy=dy
    )


def animate(frames: Sequence[Mark]) -> Mark:
    """One mark that shows `frames[f]` in frame f. They share the first one's kind and style."""
    sizes = [0 if any(c.size == 0 for c in m.columns.values()) else len(m) for m in frames]

    def joined(parts: Sequence[ArrayLike]) -> NDArray[Any]:
        return np.concatenate([np.broadcast_to(p, n) for p, n in zip(parts, sizes, strict=True)])

    first = frames[0]
    columns = {name: joined([m.columns[name] for m in frames]) for name in first.columns}
    tips = first.tips
    if tips:
        each = zip(*(m.tips.columns for m in frames if m.tips), strict=True)
        tips = Tips(tips.template, [joined(parts) for parts in each])
    return replace(first, columns=columns, tips=tips).in_frames(np.cumsum([0, *sizes]))


def _mark(kind: str, tone: str, columns: Mapping[str, ArrayLike], look: Mapping[str, Any]) -> Mark:
    style = {**_USUAL.get(kind, {}), "opacity": 1, **look}
    tips = style.pop("tips", None)
    if "ink" in style:
        columns = {**columns, "ink": style.pop("ink")}
    if tips is not None and not isinstance(tips, Tips):
        tips = Tips("{0}", [np.asarray(tips, dtype=str)])
    arrays = {name: np.asarray(values, dtype=np.float64) for name, values in columns.items()}
    return Mark(kind, arrays, tone, style, tips)
