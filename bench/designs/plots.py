"""A picture for each part of the benchmark."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bench.designs.fair_peer import CROWD, Crowd
from bench.designs.variants import Prefill
from bench.turns import Row

_OURS, _OTHERS = "#b4471f", "#8a8f98"


def peer(rows: Sequence[Row], crowds: Sequence[Crowd], path: Path) -> None:
    with _panels(2, 3.2, path) as (top, bottom):
        _medians(top, rows, "One visitor: median seconds a message")
        rates = {crowd.name: (crowd.rate, f"{crowd.rate:.1f}") for crowd in crowds}
        _bars(bottom, rates, f"{CROWD} at once: messages a second")


def medians(rows: Sequence[Row], title: str, path: Path, *, log: bool = False) -> None:
    with _panels(1, 0.8 + 0.4 * len(rows), path) as (axes,):
        axes.set_xscale("log" if log else "linear")
        _medians(axes, rows, title)


def prefill(sizes: Sequence[Prefill], path: Path) -> None:
    with _panels(1, 3, path) as (axes,):
        tokens = [size.prefix_tokens for size in sizes]
        axes.plot(tokens, [s.cold_seconds for s in sizes], "o-", color=_OTHERS, label="cold cache")
        axes.plot(tokens, [s.warm_seconds for s in sizes], "o-", color=_OURS, label="warm cache")
        axes.set(xlabel="Tokens in the shared prompt", yscale="log")
        axes.set_title("Seconds to a reply (log scale)", loc="left")
        axes.legend(frameon=False)


@contextmanager
def _panels(count: int, inches: float, path: Path) -> Iterator[list[Axes]]:
    figure = Figure(figsize=(9, inches), layout="constrained")
    panels = [figure.add_subplot(count, 1, place + 1) for place in range(count)]
    yield panels
    for axes in panels:
        axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, dpi=100)


def _medians(axes: Axes, rows: Sequence[Row], title: str) -> None:
    _bars(axes, {r.name: (r.median, f"{r.median:.3f} s, {r.right} right") for r in rows}, title)


def _bars(axes: Axes, bars: Mapping[str, tuple[float, str]], title: str) -> None:
    """The first is Parley as it is shipped."""
    lengths, labels = zip(*bars.values(), strict=True)
    drawn = axes.barh(list(bars), lengths, color=[_OURS, *[_OTHERS] * (len(bars) - 1)])
    axes.bar_label(drawn, labels, padding=4)
    axes.invert_yaxis()
    axes.margins(x=0.35)
    axes.set_title(title, loc="left")
