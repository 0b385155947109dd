import math
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from forensicspk.conditions.condition import Channel, Codec, Condition, Corrections, Noise
from forensicspk.conditions.grid import anchors, missing, worse_of
from forensicspk.conditions.variety import random_channel
from forensicspk.conditions.wording import describe, describe_channel, explain
from forensicspk.errors import InputError

CHANNELS = [random_channel(rng) for rng in np.random.default_rng(0).spawn(200)]
CALL = Channel((300, 3400), snr_db=9, codec=Codec("amr-nb", 7400), edge_order=6)


def cell(channel):
    return anchors(Condition(channel, 8), durations=True)[0][0].channel


def test_weights_sum_to_one_and_an_anchor_is_its_own_only_anchor():
    for channel, speech_s in zip(CHANNELS, np.geomspace(0.1, 900, len(CHANNELS)), strict=True):
        found = anchors(Condition(channel, speech_s), durations=True)
        assert sum(weight for _, weight in found) == pytest.approx(1)
        assert all(anchors(anchor, durations=True) == ((anchor, 1),) for anchor, _ in found)


@pytest.mark.parametrize(
    ("condition", "values"),
    [
        (lambda v: Condition(Channel(snr_db=v), 8), np.linspace(-10, 40, 2000)),
        (lambda v: Condition(Channel(), v), np.geomspace(0.5, 200, 2000)),
        (lambda v: Condition(Channel((0, v)), 8), np.geomspace(800, 8000, 4000)),
        (lambda v: Condition(Channel(rt60_s=v), 8), np.linspace(0, 2, 1000)),
    ],
    ids=["snr", "duration", "band", "room"],
)
def test_weights_never_jump_and_seldom_blend(condition, values):
    weights = [dict(anchors(condition(value), durations=True)) for value in values]
    for before, after in pairwise(weights):
        assert max(abs(before.get(key, 0) - after.get(key, 0)) for key in {*before, *after}) < 0.1
    assert 0 < np.mean([len(blend) > 1 for blend in weights]) < 0.15


def test_ordinary_recordings_share_cells():
    voice_note = Channel(snr_db=31, rt60_s=0.25, codec=Codec("opus", 32_000))
    assert anchors(Condition(voice_note, 6.1), durations=False) == ((Condition(Channel(), 6.1), 1),)
    for shortest_s, longest_s in ((6, 10), (20, 30)):
        shortest, longest = (anchors(Condition(CALL, s), durations=True) for s in (shortest_s, longest_s))
        assert shortest == longest


def test_a_clean_recording_lacks_all_of_the_other_sides_damage_and_that_side_nothing():
    for channel in CHANNELS:
        assert worse_of(Channel(), channel) == channel
        assert missing(Channel(), cell(channel)) == cell(channel)
        assert missing(channel, channel) == missing(channel, Channel()) == Channel()


def test_the_worse_of_two_cells_is_a_cell_with_the_damage_of_both():
    for a, b in zip(map(cell, CHANNELS[:100]), map(cell, CHANNELS[100:]), strict=True):
        worse = worse_of(a, b)
        assert cell(worse) == worse
        assert worse.band_hz == (max(a.band_hz[0], b.band_hz[0]), min(a.band_hz[1], b.band_hz[1]))
        assert (worse.snr_db, worse.rt60_s) == (min(a.snr_db, b.snr_db), max(a.rt60_s, b.rt60_s))


def test_a_call_and_a_covert_recording_each_get_only_what_the_other_has():
    call = replace(CALL, snr_db=40)
    covert = Channel(snr_db=11, noise=Noise("babble"), rt60_s=0.6, codec=Codec("opus", 12_000))
    both = worse_of(call, covert)
    assert missing(covert, both) == call
    assert missing(call, both) == replace(covert, band_hz=(300, 3400), edge_order=6, codec=None)


def test_missing_noise_adds_up_to_the_target():
    added_db = missing(Channel(snr_db=11), Channel(snr_db=6)).snr_db
    assert 10 ** (-added_db / 10) + 10**-1.1 == pytest.approx(10**-0.6, rel=0.02)


def test_wording():
    assert describe(Condition(CALL, 21.42)) == "21.4 s speech · 300–3400 Hz · 9 dB SNR · AMR 7.4"
    assert describe_channel(Channel()) == "full band · quiet"
    rough = Channel(
        notches_hz=((900, 1300),), snr_db=-3, noise=Noise("babble"), rt60_s=0.62, clipped_share=0.031
    )
    assert describe_channel(rough) == (
        "full band · gap at 900–1300 Hz · −3 dB SNR in babble · 0.6 s reverberation · 3.1% clipped"
    )
    assert dict(explain(Condition(rough, 5)))["Noise"] == "Other voices, 3 dB above the speech"
    assert dict(explain(Condition(CALL, 5)))["Compression"] == "AMR at 7.4 kbit/s, a mobile telephone codec"


@pytest.mark.parametrize(
    ("wrong", "named"),
    [
        ({"band_hz": (3400, 300)}, "band"),
        ({"band_hz": (0, 9000)}, "band"),
        ({"band_hz": (math.nan, 4000)}, "band"),
        ({"notches_hz": ((500, 500),)}, "gap"),
        ({"snr_db": math.nan}, "SNR"),
        ({"rt60_s": -1}, "reverberation"),
        ({"clipped_share": 5}, "clipped"),
        ({"noise": Noise("music")}, "steady or babble"),
        ({"codec": Codec("speex", 8000)}, "amr-nb"),
        ({"codec": Codec("amr-nb", 7)}, "bit rate"),
    ],
)
def test_impossible_corrections_are_refused_by_name(wrong, named):
    with pytest.raises(InputError, match=named):
        Corrections(**wrong)


def test_a_moved_edge_does_not_keep_the_old_edges_steepness():
    assert Corrections(band_hz=(300, 3300)).applied_to(CALL).edge_order == 6
    assert Corrections(band_hz=(0, 2000)).applied_to(CALL).edge_order == 32
