"""The run's figures as Markdown tables and one picture."""

from collections.abc import Sequence
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bench.designs.measure import Row
from bench.designs.variants import Prefill
from bench.figures import table

_OURS, _OTHERS = "#b4471f", "#8a8f98"


def timings(rows: Sequence[Row]) -> str:
    """Each row's median is also given as a multiple of the first row's."""
    header = ("", "Right", "Median", "p95", "Ratio", "Tokens: fresh", "cached", "written")
    cells = [
        (
            row.name,
            f"{row.right}/{len(row.seconds)}",
            f"{row.median:.3f} s",
            f"{row.p95:.3f} s",
            f"{row.median / rows[0].median:.2f}",
            *(f"{n:.0f}" for n in (row.fresh_tokens, row.cached_tokens, row.written_tokens)),
        )
        for row in rows
    ]
    return table(header, cells)


def prefills(sizes: Sequence[Prefill]) -> str:
    cells = [
        (
            s.prefix_tokens,
            f"{s.fresh_tokens:.0f}",
            f"{s.cold_seconds:.2f} s",
            f"{s.warm_seconds:.3f} s",
        )
        for s in sizes
    ]
    return table(("Prefix tokens", "Fresh tokens", "Cold reply", "Warm reply"), cells)


def draw(
    peers: Sequence[Row], variants: Sequence[Row], sizes: Sequence[Prefill], path: Path
) -> None:
    figure = Figure(figsize=(9, 9), layout="constrained")
    top, middle, bottom = (figure.add_subplot(3, 1, place) for place in (1, 2, 3))
    _bars(top, peers, "Designs: median seconds a message (log scale)", log=True)
    _bars(middle, variants, "Parley's engine, one change at a time: median seconds", log=False)
    tokens = [size.prefix_tokens for size in sizes]
    bottom.plot(tokens, [s.cold_seconds for s in sizes], "o-", color=_OTHERS, label="cold cache")
    bottom.plot(tokens, [s.warm_seconds for s in sizes], "o-", color=_OURS, label="warm cache")
    bottom.set(xlabel="Tokens in the shared prompt", yscale="log")
    bottom.set_title("Seconds to a reply (log scale)", loc="left")
    bottom.legend(frameon=False)
    for axes in (top, middle, bottom):
        axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, dpi=100)


def _bars(axes: Axes, rows: Sequence[Row], title: str, *, log: bool) -> None:
    colours = [_OURS if row.name.startswith(("Parley", "Default")) else _OTHERS for row in rows]
    bars = axes.barh(
        [row.name for row in rows], [row.median for row in rows], color=colours, log=log
    )
    labels = [f"{row.median:.2f} s, {row.right}/{len(row.seconds)} right" for row in rows]
    axes.bar_label(bars, labels, padding=4)
    axes.invert_yaxis()
    axes.margins(x=0.35)
    axes.set_title(title, loc="left")
