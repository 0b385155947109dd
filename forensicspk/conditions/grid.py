"""A fixed, coarse grid of conditions, so that similar cases share the population's work."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

from forensicspk.conditions.condition import (
    CLEAN_SNR_DB,
    FULL_BAND_HZ,
    Channel,
    Codec,
    CodecName,
    Condition,
    Noise,
)
from forensicspk.masks.edges import GENTLE_ORDER, STEEP_ORDER, WALL_ORDER

Weighted = tuple[tuple[float, float], ...]


@dataclass(frozen=True)
class Axis:
    """Rising nodes, and the borders between them. Within `blend` of a border, both nodes count."""

    nodes: tuple[float, ...]
    borders: tuple[float, ...]
    blend: float = 0.0

    def nearest(self, value: float) -> float:
        return self.nodes[sum(value > border for border in self.borders)]

    def weights(self, value: float) -> Weighted:
        for index, border in enumerate(self.borders):
            reach = self.blend * (self.nodes[index + 1] - self.nodes[index])
            if abs(value - border) < reach:
                upper = (value - border + reach) / (2 * reach)
                return (self.nodes[index], 1 - upper), (self.nodes[index + 1], upper)
        return ((self.nearest(value), 1.0),)


def _geometric(nodes: tuple[float, ...], blend: float = 0.0) -> Axis:
    return Axis(nodes, tuple(math.sqrt(a * b) for a, b in itertools.pairwise(nodes)), blend)


SPEECH_S = _geometric((1.0, 2.7, 8.0, 24.0, 70.0), 0.06)
SNR_DB = Axis((-5.0, 1.0, 6.0, 11.0, 18.0, CLEAN_SNR_DB), (-2.8, 3.8, 8.2, 14.5, 24.0), 0.05)
TILT_DB = Axis((-6.0, -1.5), (-4.0,), 0.04)
RT60_S = Axis((0.0, 0.6, 1.2), (0.3, 0.95), 0.04)
CLIPPED_SHARE = Axis((0.0, 0.03, 0.15), (0.01, 0.07))
LOW_HZ = Axis((0.0, 300.0, 600.0), (180.0, 450.0))
_HIGH_HZ = (1000, 1200, 1400, 1600, 1800, 2000, 2300, 2650, 3000, 3400, 4000, 4500, 5000, 5600, 6300, 8000)
HIGH_HZ = _geometric(tuple(map(float, _HIGH_HZ)), 0.05)
EDGE_ORDER = Axis((GENTLE_ORDER, 12, STEEP_ORDER, WALL_ORDER), (8.5, 16.5, 64))
_RUMBLE = Noise("steady", TILT_DB.nodes[0])
_TELEPHONE_HZ = 3400
_NEGLIGIBLE_DB = 2
_NOTCH_STEP_HZ = 100.0

# From the harshest codec to the mildest, each with the highest bit rate that it stands for.
# Anything milder does no more than the band edge that it leaves.
_CODECS: tuple[tuple[CodecName, int, float], ...] = (
    ("amr-nb", 4750, 6000),
    ("opus", 6000, 7500),
    ("amr-nb", 7400, 9000),
    ("gsm", 13_000, math.inf),
    ("amr-nb", 12_200, math.inf),
    ("opus", 12_000, 19_000),
    ("aac", 16_000, 21_000),
    ("mp3", 16_000, 21_000),
)


def anchors(condition: Condition, *, durations: bool) -> tuple[tuple[Condition, float], ...]:
    """Return the grid's conditions near a measured one, heaviest first, with weights that sum to 1.

    There is one, except close to a border, where the weights pass smoothly from one side to the other.
    """
    lengths = SPEECH_S.weights(condition.speech_s) if durations else ((condition.speech_s, 1.0),)
    weights: dict[Condition, float] = {}
    for (channel, weight), (speech_s, share) in itertools.product(_channels(condition.channel), lengths):
        anchor = Condition(channel, speech_s)
        weights[anchor] = weights.get(anchor, 0) + weight * share
    return tuple(sorted(weights.items(), key=lambda item: -item[1]))


def worse_of(a: Channel, b: Channel) -> Channel:
    """Return the channel that has the worse of each kind of damage."""
    noisier = min(b, a, key=lambda channel: channel.snr_db)
    narrower = min(b, a, key=lambda channel: (channel.band_hz[1], -channel.edge_order))
    # Bands that share nothing have no worse of the two; the narrower one stands.
    low_hz = max(low for low in (a.band_hz[0], b.band_hz[0]) if low < narrower.band_hz[1])
    worse = Channel(
        band_hz=(low_hz, narrower.band_hz[1]),
        notches_hz=tuple(sorted({*a.notches_hz, *b.notches_hz})),
        snr_db=noisier.snr_db,
        noise=noisier.noise,
        rt60_s=max(a.rt60_s, b.rt60_s),
        clipped_share=max(a.clipped_share, b.clipped_share),
        codec=min(b.codec, a.codec, key=_mildness),
        edge_order=narrower.edge_order,
    )
    return _simplified(worse) if _on_grid(a) and _on_grid(b) else worse


def missing(own: Channel, target: Channel) -> Channel:
    """Return what must still be done to a recording in `own` to bring it to `target`."""
    if target.snr_db < own.snr_db - _NEGLIGIBLE_DB:
        present = 10 ** (-own.snr_db / 10) if own.snr_db < CLEAN_SNR_DB else 0
        snr_db = round(-10 * math.log10(10 ** (-target.snr_db / 10) - present), 1)
        # The new noise has to pass through the whole filter, even if the speech already has.
        rest = replace(target, snr_db=snr_db)
    else:
        rest = _missing_filter(own, target)
    harsher = target.codec != own.codec and _mildness(target.codec) <= _mildness(own.codec)
    return replace(
        rest,
        rt60_s=target.rt60_s if target.rt60_s > 1.3 * own.rt60_s else 0.0,
        clipped_share=target.clipped_share if target.clipped_share > 1.5 * own.clipped_share else 0.0,
        codec=target.codec if harsher else None,
    )


def _missing_filter(own: Channel, target: Channel) -> Channel:
    (own_low_hz, own_high_hz), (low_hz, high_hz) = own.band_hz, target.band_hz
    low_hz = low_hz if low_hz > 1.25 * own_low_hz else 0.0
    notches_hz = tuple(notch for notch in target.notches_hz if notch not in own.notches_hz)
    steeper = high_hz <= own_high_hz < FULL_BAND_HZ[1] and target.edge_order > 2 * own.edge_order
    if high_hz < 0.95 * own_high_hz or steeper:
        return Channel((low_hz, high_hz), notches_hz, edge_order=target.edge_order)
    return Channel((low_hz, FULL_BAND_HZ[1]), notches_hz)


def _on_grid(channel: Channel) -> bool:
    return all(cell == channel for cell, _ in _channels(channel))


def _channels(channel: Channel) -> Iterator[tuple[Channel, float]]:
    low_hz = LOW_HZ.nearest(channel.band_hz[0])
    fixed = Channel(
        notches_hz=tuple(dict.fromkeys(_notch_class(*notch) for notch in channel.notches_hz)),
        clipped_share=CLIPPED_SHARE.nearest(channel.clipped_share),
        codec=codec_class(channel.codec),
    )
    for choice in itertools.product(
        HIGH_HZ.weights(channel.band_hz[1]),
        SNR_DB.weights(channel.snr_db),
        TILT_DB.weights(channel.noise.tilt_db_per_octave),
        RT60_S.weights(channel.rt60_s),
    ):
        (high_hz, snr_db, tilt_db, rt60_s), weights = zip(*choice, strict=True)
        cell = replace(
            fixed,
            band_hz=(low_hz, high_hz),
            edge_order=int(EDGE_ORDER.nearest(channel.edge_order)),
            snr_db=snr_db,
            noise=Noise("babble") if channel.noise.kind == "babble" else Noise("steady", tilt_db),
            rt60_s=rt60_s,
        )
        yield _simplified(cell), math.prod(weights)


def _simplified(cell: Channel) -> Channel:
    """Drop the distinctions that worse damage hides, since each would cost a validation of its own."""
    high_hz = cell.band_hz[1]
    mobile = cell.codec is not None and cell.codec.name in ("amr-nb", "gsm")
    if high_hz == FULL_BAND_HZ[1]:
        cell = replace(cell, edge_order=STEEP_ORDER)
    elif mobile and high_hz >= _TELEPHONE_HZ:
        cell = replace(cell, edge_order=GENTLE_ORDER if high_hz == _TELEPHONE_HZ else WALL_ORDER)
    if cell.noise == _RUMBLE and cell.snr_db > 8 and cell.band_hz[0] == 0:
        # A rumble hides only as much of the voice as a broad noise that is a step fainter.
        cell = replace(
            cell, snr_db=min((db for db in SNR_DB.nodes if db > cell.snr_db), default=CLEAN_SNR_DB)
        )
    faint = cell.snr_db >= SNR_DB.nodes[-2]
    if faint or (cell.noise.kind == "steady" and (mobile or cell.rt60_s > 0 or cell.snr_db > 8)):
        cell = replace(cell, noise=Noise())
    return cell


def _notch_class(start_hz: float, end_hz: float) -> tuple[float, float]:
    start_hz, end_hz = (round(hz / _NOTCH_STEP_HZ) * _NOTCH_STEP_HZ for hz in (start_hz, end_hz))
    return start_hz, max(end_hz, start_hz + _NOTCH_STEP_HZ)


def codec_class(codec: Codec | None) -> Codec | None:
    """Return the grid's codec that stands for this one, or None if it is too mild to matter."""
    for name, bit_rate, highest in _CODECS:
        if codec is not None and codec.name == name and codec.bit_rate <= highest:
            return Codec(name, bit_rate)
    return None


def _mildness(codec: Codec | None) -> tuple[int, float]:
    if codec is None:
        return len(_CODECS), math.inf
    classes = [Codec(name, bit_rate) for name, bit_rate, _ in _CODECS]
    return [*classes, None].index(codec_class(codec)), codec.bit_rate
