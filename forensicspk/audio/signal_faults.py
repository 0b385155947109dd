"""Faults in the sound itself: invalid samples, clipping, dropouts and DC offset."""

import numpy as np

from forensicspk.audio.levels import frame_blocks, runs
from forensicspk.audio.recording import Finding
from forensicspk.audio.speech import FRAMES_PER_S, HOP, RATE

# Some writers scale floats like 32-bit integers. Nothing larger is sound.
LARGEST_SAMPLE = 2.0**31

CLIPPED_SHARE = 0.005
FULL_SCALE, RIPPLE_FLOOR = 0.999, 0.9
LOWEST_CLIPPING_LEVEL = 0.02

SHORTEST_DROPOUT_FRAMES = 3
# Gated and coarsely quantised pauses hold one value too, but the sound fades into them. On both sides of
# a dropout it is several quantiser steps high, and not far below the loud frames.
DROPOUT_EDGE, EIGHT_BIT_DROPOUT_EDGE, DROPOUT_EDGE_RATIO = 0.002, 0.05, 0.01

NOTABLE_OFFSET = 0.02


class ChannelWatch:
    """Notes what resampling would hide, from one channel's samples as they were decoded."""

    def __init__(self) -> None:
        self._samples = 0
        self._onset_s: float | None = None
        self._invalid = 0
        self._invalid_s: list[float] = []
        self._extremes: list[tuple[int, np.ndarray, np.ndarray]] = []  # first frame, lows, highs
        self._plateaus: list[tuple[float, int]] = []  # each block's two peaks, and the samples held there

    def add(self, samples: np.ndarray, rate: int, start_s: float) -> None:
        """Take the next samples, and set those that are invalid to zero."""
        first = int(start_s * FRAMES_PER_S + 1e-6)
        frames = np.arange(first, first + len(samples) * FRAMES_PER_S // rate + 2)
        edges = np.round((frames / FRAMES_PER_S - start_s) * rate).astype(int).clip(0)
        edges = edges[edges < len(samples)]
        if not -LARGEST_SAMPLE <= samples.min() <= samples.max() <= LARGEST_SAMPLE:
            invalid = np.flatnonzero(~(np.abs(samples) <= LARGEST_SAMPLE))
            samples[invalid] = 0
            self._invalid += len(invalid)
            self._invalid_s += [start_s + int(invalid[0]) / rate, start_s + int(invalid[-1] + 1) / rate]
        lows, highs = np.minimum.reduceat(samples, edges), np.maximum.reduceat(samples, edges)
        self._extremes.append((first, lows, highs))
        self._samples += len(samples)
        if self._onset_s is None and (lows.any() or highs.any()):
            self._onset_s = start_s + int(np.argmax(samples != 0)) / rate
        if (lows < highs).any():
            self._plateaus += [_plateau(samples, float(peak)) for peak in (lows.min(), highs.max())]

    def conclude(self, samples: np.ndarray) -> list[Finding]:
        """Return the faults. In the resampled `samples`, remove any offset and make silence exact."""
        lows, highs = np.full((2, len(samples) // HOP + 3), [[np.inf], [-np.inf]], np.float32)
        for first, block_lows, block_highs in self._extremes:
            frames = slice(first, first + len(block_lows))
            np.minimum(lows[frames], block_lows, out=lows[frames])
            np.maximum(highs[frames], block_highs, out=highs[frames])
        swings = (highs - lows)[: -(-len(samples) // HOP)]  # Negative where nothing was decoded.
        offset = _remove_offset(samples, swings > 0)
        for start, stop in runs(swings == 0):
            samples[start * HOP : stop * HOP] = 0
        samples[: round((self._onset_s or 0) * RATE)] = 0  # The resampler rings ahead of an onset.
        findings = [*self._invalid_samples(), *self._clipping(), *_dropouts(swings)]
        if abs(offset) > NOTABLE_OFFSET:
            message = f"The signal has a DC offset of {offset:.0%} of full scale, which was removed."
            findings.append(Finding("dc-offset", message))
        return findings

    def _invalid_samples(self) -> list[Finding]:
        if not self._invalid:
            return []
        message = f"{self._invalid:,} samples are not numbers or are infinite, and were set to zero."
        return [Finding("invalid-samples", message, self._invalid_s[0], self._invalid_s[-1])]

    def _clipping(self) -> list[Finding]:
        peaks, counts = np.array([(0, 0), *self._plateaus]).T
        outermost = (peaks <= max(peaks.min(), -FULL_SCALE)) | (peaks >= min(peaks.max(), FULL_SCALE))
        share = counts[outermost & (np.abs(peaks) > LOWEST_CLIPPING_LEVEL)].sum() / max(1, self._samples)
        if share < CLIPPED_SHARE:
            return []
        return [Finding("clipping", f"{share:.1%} of the samples are clipped, which distorts the voice.")]


def _plateau(samples: np.ndarray, peak: float) -> tuple[float, int]:
    """Count the samples held at `peak`. After lossy coding, clipped peaks ripple about full scale instead."""
    count = _count_if_held(samples == peak)
    if not count and FULL_SCALE <= abs(peak) < 2:
        count = _count_if_held(samples > RIPPLE_FLOOR if peak > 0 else samples < -RIPPLE_FLOOR)
    return peak, count


def _count_if_held(at_peak: np.ndarray) -> int:
    """A steady tone touches its peak in every cycle, but does not stay there."""
    count = int(np.count_nonzero(at_peak))
    held = count > 2 and np.count_nonzero(at_peak[:-2] & at_peak[1:-1] & at_peak[2:]) > count / 20
    return count if held else 0


def _dropouts(swings: np.ndarray) -> list[Finding]:
    if not (swings == 0).any() or not (swings > 0).any():
        return []
    starts, stops = runs(swings == 0).T
    padded = np.pad(swings, 2)
    before = np.maximum(padded[starts], padded[starts + 1])
    after = np.maximum(padded[stops + 2], padded[stops + 3])
    live = swings[swings > 0]
    edge = DROPOUT_EDGE if (live * 128 % 1).any() else EIGHT_BIT_DROPOUT_EDGE
    edge = max(edge, DROPOUT_EDGE_RATIO * float(np.percentile(live, 95)))
    abrupt = (stops - starts >= SHORTEST_DROPOUT_FRAMES) & (np.minimum(before, after) > edge)
    return [
        Finding("dropout", f"The signal drops to digital silence for {end - start:.2f} s.", start, end)
        for start, end in (np.column_stack([starts, stops])[abrupt] / FRAMES_PER_S).tolist()
    ]


def _remove_offset(samples: np.ndarray, live: np.ndarray) -> float:
    """Subtract the mean of the live frames where it would count towards their level, and return it."""
    whole = live[: len(samples) // HOP]
    if not whole.any():
        return 0.0
    sums = [
        (np.einsum("ij->i", block), np.einsum("ij,ij->i", block, block)) for block in frame_blocks(samples)
    ]
    mean, power = np.concatenate(sums, axis=1)[:, whole].mean(axis=1, dtype=float) / HOP
    if mean**2 < 0.01 * power:
        return 0.0
    for start, stop in runs(live):
        samples[start * HOP : stop * HOP] -= float(mean)
    return float(mean)
