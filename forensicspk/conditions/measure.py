"""Measure what a recording has been through."""

import numpy as np

from forensicspk.audio.speech import HOP, Speech
from forensicspk.conditions.codecs import stated_codec
from forensicspk.conditions.condition import CLEAN_SNR_DB, Channel, Condition, Corrections
from forensicspk.masks.cutoff import detect_passband
from forensicspk.masks.excerpts import representative_pieces


def measure(speech: Speech, corrections: Corrections = Corrections()) -> Condition:  # noqa: B008
    """Return the speech's condition, with the analyst's corrections in place of what was measured."""
    pieces = representative_pieces(speech)
    band = detect_passband(pieces, speech.source_rate)
    powers = (np.concatenate([np.zeros(HOP), *pieces]).reshape(-1, HOP) ** 2).mean(1) + 1e-12
    snr_db = 10 * np.log10(max(powers.mean() / (1.5 * np.percentile(powers, 10)) - 1, 0.3))
    channel = Channel(
        band_hz=(band.low_hz, band.high_hz),
        notches_hz=band.notches_hz,
        snr_db=round(min(float(snr_db), CLEAN_SNR_DB), 1),
        codec=stated_codec(speech),
        edge_order=band.order,
    )
    return Condition(corrections.applied_to(channel), speech.speech_s)
