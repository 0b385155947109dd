import numpy as np
import pytest
from scipy.signal import fftconvolve

from forensicspk.errors import InputError
from tests.audio.making import by_ffmpeg, by_libsndfile, kinds, likeness, other_voice, read, voice

SECONDS = 10


def stereo(folder, left, right):
    return read(folder, by_libsndfile(np.column_stack([left, right])))


def in_room(sound, seed, noise):
    rng = np.random.default_rng(seed)
    response = 0.03 * rng.normal(size=3000) * np.exp(-np.arange(3000) / 600)
    response[rng.integers(10, 60)] = 1
    return 0.5 * fftconvolve(sound, response)[: len(sound)] + rng.normal(0, noise, len(sound))


def test_a_copied_or_panned_channel_is_one_source(tmp_path):
    for gain in (1, 0.3):
        recording = stereo(tmp_path, voice(), gain * voice())
        assert (recording.findings, recording.default_channel, len(recording.sources)) == ((), 1, 2)


@pytest.mark.parametrize("hiss", [0, 3e-5])
def test_a_silent_channel_is_passed_over(tmp_path, hiss):
    recording = stereo(tmp_path, np.random.default_rng(0).normal(0, hiss, len(voice())), voice())
    assert (kinds(recording), recording.default_channel) == (["silent-channel"], 2)


def test_of_two_microphones_on_one_voice_the_clearer_is_used(tmp_path):
    recording = stereo(tmp_path, in_room(voice(SECONDS), 1, 0.003), in_room(voice(SECONDS), 2, 0.0003))
    assert (kinds(recording), recording.default_channel) == (["several-microphones"], 2)


@pytest.mark.parametrize("bleed", [0, 0.1, 0.4])
@pytest.mark.parametrize("second_party_s", [1, 5])
def test_two_parties_need_a_choice_even_when_each_hears_the_other(tmp_path, bleed, second_party_s):
    turn = np.arange(16_000 * SECONDS) < 16_000 * second_party_s
    first, second = voice(SECONDS) * ~turn, other_voice(SECONDS) * turn
    recording = stereo(
        tmp_path, in_room(first + bleed * second, 1, 1e-4), in_room(second + bleed * first, 2, 1e-4)
    )
    assert recording.needs_choice and kinds(recording) == ["choose-channel"]


def test_a_quiet_second_party_still_needs_a_choice(tmp_path):
    assert stereo(tmp_path, voice(), 0.02 * other_voice()).needs_choice


@pytest.mark.parametrize(("layout", "channels"), [("5.1", 6), ("7.1", 8)])
@pytest.mark.parametrize(("format", "codec"), [("matroska", "flac"), ("mp4", "aac")])
def test_surround_sound_gives_the_channel_with_the_voice(tmp_path, layout, channels, format, codec):
    sound = np.zeros((32_000, channels))
    sound[:, 2] = voice(2)
    recording = read(tmp_path, by_ffmpeg(sound, 16_000, format, codec, layout))
    assert (recording.channels, recording.source().title) == (channels, "channel 3 (centre)")
    assert likeness(recording.source().samples, voice(2)) > 0.95


def test_a_fault_on_one_channel_names_it(tmp_path):
    recording = stereo(tmp_path, voice(), other_voice() + 0.2)
    assert recording.findings[0].message.startswith("On channel 2 (right): The signal has a DC offset")


@pytest.mark.parametrize("channel", [0, 3, -1])
def test_a_channel_that_is_not_there_is_refused(tmp_path, channel):
    with pytest.raises(InputError, match=f"has no channel {channel}"):
        stereo(tmp_path, voice(1), voice(1)).source(channel)
