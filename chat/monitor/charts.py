"""Charts as plain geometry. The SVG holds only marks and stretches; all text is HTML."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

SIZE = 1000
"""The side of the SVG's viewBox."""
_GAP = 0.12
Format = Callable[[float | None], str]


@dataclass(frozen=True)
class Series:
    name: str
    tone: str
    """A class of monitor.css."""
    values: Sequence[float | None]
    overall: str
    """Its figure for the whole period, which the legend shows."""


@dataclass(frozen=True)
class Mark:
    tone: str
    path: str


@dataclass(frozen=True)
class Column:
    label: str
    x: str
    width: str
    cells: list[tuple[str, str]]


@dataclass(frozen=True)
class Chart:
    kind: str
    series: Sequence[Series]
    marks: list[Mark]
    columns: list[Column]
    """Those with something in them."""
    scale: list[str]
    times: list[str]


def count(value: float | None) -> str:
    return f"{value or 0:,.0f}"


def seconds(value: float | None) -> str:
    if value is None:
        return "–"
    return f"{value * 1000:.0f} ms" if value < 0.9995 else f"{round(value, 1):g} s"


def share(part: float, whole: float) -> str:
    """Never rounds to nothing or to everything, since the exceptions are what matters."""
    if not whole:
        return "–"
    if 0 < part < whole:
        percent = round(100 * part / whole)
        return {0: "<1%", 100: ">99%"}.get(percent, f"{percent}%")
    return "100%" if part else "0%"


def bars(labels: Sequence[str], series: Sequence[Series]) -> Chart:
    stacks = [[each.values[i] or 0 for each in series] for i in range(len(labels))]
    top, width = _round_up(max(2, *map(sum, stacks))), SIZE / len(labels)
    marks = []
    for place, each in enumerate(series):
        path = "".join(
            f"M{(i + _GAP) * width:.1f} {SIZE * (1 - sum(stack[:place]) / top):.1f}"
            f"v-{SIZE * stack[place] / top:.1f}h{(1 - 2 * _GAP) * width:.1f}"
            f"v{SIZE * stack[place] / top:.1f}z"
            for i, stack in enumerate(stacks)
            if stack[place]
        )
        marks.append(Mark(each.tone, path))
    columns = _columns(labels, series, count, [any(stack) for stack in stacks])
    return Chart("bars", series, marks, columns, _scale(top, _short), _times(labels))


def lines(labels: Sequence[str], series: Sequence[Series]) -> Chart:
    """Of durations. A column without any leaves a gap, and each point is a dot."""
    top = _round_up(max(0.01, *(value or 0 for each in series for value in each.values)))
    width, marks = SIZE / len(labels), []
    for each in series:
        line = dots = ""
        for i, value in enumerate(each.values):
            if value is not None:
                point = f"{(i + 0.5) * width:.1f} {SIZE * (1 - value / top):.1f}"
                line += f"{'L' if i and each.values[i - 1] is not None else 'M'}{point}"
                dots += f"M{point}h.01"
        marks += [Mark(each.tone, line), Mark(f"{each.tone} dots", dots)]
    columns = _columns(labels, series, seconds, [v is not None for v in series[0].values])
    return Chart("lines", series, marks, columns, _scale(top, seconds), _times(labels))


def _columns(
    labels: Sequence[str], series: Sequence[Series], show: Format, filled: Sequence[bool]
) -> list[Column]:
    width = SIZE / len(labels)
    return [
        Column(
            label, f"{i * width:.1f}", f"{width:.1f}", [(s.name, show(s.values[i])) for s in series]
        )
        for i, label in enumerate(labels)
        if filled[i]
    ]


def _round_up(value: float) -> float:
    """To a number whose half is round too."""
    power = 10.0 ** math.floor(math.log10(value))
    steps = (1, 2, 3, 4, 6, 8, 10) if power != 1 else (1, 2, 4, 6, 8, 10)
    return next(step * power for step in steps if step * power >= value * (1 - 1e-9))


def _short(value: float | None) -> str:
    for size, letter in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if value and value >= size:
            return f"{value / size:g}{letter}"
    return count(value)


def _scale(top: float, show: Format) -> list[str]:
    return [show(top), show(top / 2), "0"]


def _times(labels: Sequence[str]) -> list[str]:
    return [labels[0], labels[len(labels) // 2], labels[-1]]
