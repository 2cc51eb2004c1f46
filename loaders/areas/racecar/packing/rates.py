"""Channels that a logger samples less often than it writes a row, and so leaves blank between."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from itertools import pairwise
from statistics import median_low

Values = list[float | None]

_LEAST_HOLD = timedelta(seconds=5)


def filled_forward(values: Values, times: Sequence[datetime | None]) -> Values:
    """Each blank filled with the sample before it, or at the start with the first. A sample lasts
    for 5 s or two of the channel's intervals, so that a sensor that dies still shows.
    """
    samples = [(t, v) for t, v in zip(times, values, strict=True) if t and v is not None]
    if len(samples) < 2 or len(samples) == len(values):
        return values
    lasts = max(_LEAST_HOLD, 2 * median_low(b[0] - a[0] for a, b in pairwise(samples)))
    filled, (sampled_at, sample) = [], samples[0]
    for time, value in zip(times, values, strict=True):
        if time and value is not None:
            sampled_at, sample = time, value
        filled.append(sample if time and abs(time - sampled_at) <= lasts else value)
    return filled


def is_slower(sampled_rows: Sequence[int]) -> bool:
    """Whether a sensor usually skips rows. The blanks of any other are readings that it missed."""
    return len(sampled_rows) > 2 and median_low(b - a for a, b in pairwise(sampled_rows)) > 1
