"""Move marks into the unit square and find room for line labels, for both renderers."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from calib_core.basics.validation import Floats

from .axes import Axis
from .marks import Mark, labels, side_label

# Labels are placed for a phone-sized plot; on a larger one they only gain room.
_PLOT_PIXELS, _LETTER_PIXELS, _HALF_HEIGHT = 330.0, 6.4, 8.0
_PIXEL_OFFSET = 5
_INSET_MARGIN, _INSET_LINE = 0.03, 14
_OBSTACLES = ("line", "points", "segments", "labels")
# A label may stand at any corner of so many spots along its line, and likes two thirds of the way.
_SPOTS, _CORNERS = 17, np.array([[-1, 1], [1, -1], [-1, -1], [1, 1]])
_OUT_OF_PLACE = 4 * np.abs(np.linspace(0, 1, _SPOTS * len(_CORNERS)) - 0.65)
_OUTLINE = np.array([[across, up] for across in np.linspace(-1, 1, 9) for up in (-1, 0, 1)])
_ALONG_SEGMENT, _ALONG_LINE = np.linspace(0, 1, 7)[:, None], np.linspace(0, 1, 48)


def lay_out(
    marks: Sequence[Mark],
    x: Axis,
    y: Axis,
    aspect: float = 1.0,
    frame: int = 0,
    inset: Sequence[str] = (),
) -> list[Mark]:
    """The marks with coordinates from 0 to 1, then the inset and the lines' labels for `frame`."""
    axes = {"x": x, "y": y}
    placed = [
        replace(
            mark,
            columns={
                name: axes[name[0]].place(values) if name[0] in axes else values
                for name, values in mark.columns.items()
            },
        )
        for mark in marks
    ]
    size = np.array([_PLOT_PIXELS, _PLOT_PIXELS / aspect])
    lines, covered = _inset(inset, placed, size, frame) if inset else ([], np.empty((0, 2)))
    return placed + lines + _line_labels(placed, size, frame, covered)


def _inset(
    lines: Sequence[str], marks: Sequence[Mark], size: Floats, frame: int
) -> tuple[list[Mark], Floats]:
    """The lines in the corner where they cover least, and pixels spread over them."""
    half = np.array([max(map(len, lines)) * _LETTER_PIXELS, len(lines) * _INSET_LINE]) / 2
    sides = np.array([[-1, 1], [1, -1], [1, 1], [-1, -1]])
    centres = size / 2 + sides * (size * (0.5 - _INSET_MARGIN) - half)
    taken = np.concatenate([_trace(m, frame) * size for m in marks if m.kind in _OBSTACLES])
    best = int((np.abs(centres[:, None] - taken) < half).all(axis=2).sum(axis=1).argmin())
    x, y = 0.5 + sides[best] * (0.5 - _INSET_MARGIN)
    first = -_HALF_HEIGHT if y > 0.5 else 2 * half[1] - _HALF_HEIGHT
    written = [
        side_label(x, y, text, "ink", left=bool(x > 0.5), dy=float(first - row * _INSET_LINE))
        for row, text in enumerate(lines)
    ]
    grid = np.stack(np.meshgrid(*[np.linspace(-1, 1, 10)] * 2), axis=-1).reshape(-1, 2)
    return written, centres[best] + half * grid


def _line_labels(marks: Sequence[Mark], size: Floats, frame: int, covered: Floats) -> list[Mark]:
    if not any(mark.label for mark in marks):
        return []
    marks = [mark for mark in marks if mark.kind in _OBSTACLES]
    traces = [_trace(mark, frame) * size for mark in marks]
    found = []
    for place, (mark, trace) in enumerate(zip(marks, traces, strict=True)):
        if not (mark.label and len(trace)):
            continue
        half = np.array([len(mark.label) * _LETTER_PIXELS / 2, _HALF_HEIGHT])
        spots = trace[np.arange(_SPOTS) * (len(trace) - 1) // (_SPOTS - 1)]
        centres = (spots[:, None] + _CORNERS * (half + _PIXEL_OFFSET)).reshape(-1, 2)
        others = np.concatenate([*traces[:place], *traces[place + 1 :], [[-999.0, -999.0]]])
        to_others = _clearance(centres, half, others)
        to_any = np.minimum(to_others, _clearance(centres, half, np.concatenate([trace, covered])))
        # A label should cover nothing, stay inside, and be nearer its own line than any other.
        merit = np.minimum(to_any, 4) * 20 + np.minimum(to_others, 40)
        merit -= 30 * np.maximum(np.abs(centres - size / 2) + half - size / 2, 0).sum(axis=1)
        merit -= _OUT_OF_PLACE
        best = int(merit.argmax())
        (spot_x, spot_y), (side, above) = spots[best // 4] / size, _CORNERS[best % 4].tolist()
        found.append(
            labels(
                spot_x,
                spot_y,
                mark.label,
                mark.tone,
                anchor="start" if side > 0 else "end",
                dx=side * _PIXEL_OFFSET,
                dy=above * (_HALF_HEIGHT + 3),
            )
        )
        covered = np.concatenate([covered, centres[best] + half * _OUTLINE])
    return found


def _clearance(centres: Floats, half: Floats, obstacles: Floats) -> Floats:
    """Pixels from each label's box to the nearest obstacle; negative when it covers one."""
    across = np.abs(centres[:, :1] - obstacles[:, 0]) - half[0]
    up = np.abs(centres[:, 1:] - obstacles[:, 1]) - half[1]
    return np.maximum(across, up).min(axis=1)


def _trace(mark: Mark, frame: int) -> Floats:
    """A few dozen visible positions along a mark."""
    c = mark.items(frame)
    if mark.kind == "segments":
        x, y = ((c[f"{a}0"] + _ALONG_SEGMENT * (c[f"{a}1"] - c[f"{a}0"])).ravel() for a in "xy")
    else:
        x, y = c["x"], c["y"]
    xy = np.stack([x, y], axis=1)
    xy = xy[np.isfinite(xy).all(axis=1)]
    if mark.kind == "line" and len(xy) > 1:
        # What lies far outside adds no length, so that limited axes leave enough positions.
        walked = np.concatenate([[0], np.cumsum(np.hypot(*np.diff(xy.clip(-1, 2), axis=0).T))])
        stops = _ALONG_LINE * walked[-1]
        xy = np.stack([np.interp(stops, walked, xy[:, 0]), np.interp(stops, walked, xy[:, 1])], 1)
    xy = xy[:: len(xy) // 110 + 1]
    return xy[((xy >= 0) & (xy <= 1)).all(axis=1)]
