"""Durations as counts in fixed buckets, which add up across workers and across time."""

import math
from bisect import bisect_left
from collections.abc import Mapping

_STEPS = (1, 1.25, 1.5, 2, 2.5, 3, 4, 5, 6, 8)
BOUNDS = (*(round(step * 10**power, 5) for power in range(-3, 3) for step in _STEPS), math.inf)
"""Each bucket's upper bound in seconds. None is more than a third above the one before."""


def bucket(seconds: float) -> str:
    return f"{BOUNDS[bisect_left(BOUNDS, seconds)]:g}"


def percentile(counts: Mapping[str, int], share: float) -> float | None:
    """Interpolated within its bucket. None when nothing was counted."""
    wanted, below = share * sum(counts.values()), 0
    for high, count in sorted((float(bound), count) for bound, count in counts.items() if count):
        if below + count >= wanted:
            place = bisect_left(BOUNDS, high)
            if not place:
                return 0
            low = BOUNDS[place - 1]
            return low if high == math.inf else low + (high - low) * (wanted - below) / count
        below += count
    return None
