import numpy as np
import pytest

from tests.audio.making import by_ffmpeg, by_libsndfile, kinds, likeness, other_voice, read, voice

LIST_CHUNK = b"LIST\x12\x00\x00\x00INFOICMT\x06\x00\x00\x00notes\x00"
ID3_TAG = b"ID3\x03\x00\x00\x00\x00\x00\x10" + bytes(16)

# Format → where its header gives the size of the sound: after which bytes, and in what form.
SIZE_FIELDS = {
    "WAV": (b"data", 4, 4, "little"),
    "RF64": (b"ds64", 16, 8, "little"),
    "W64": (b"data", 16, 8, "little"),
    "AIFF": (b"SSND", 4, 4, "big"),
    "CAF": (b"data", 4, 8, "big"),
    "AU": (b".snd", 8, 4, "big"),
}

ENCODINGS = {
    "wav": lambda sound: by_libsndfile(sound),
    "aiff": lambda sound: by_libsndfile(sound, format="AIFF"),
    "sphere": lambda sound: by_libsndfile(sound, format="NIST"),
    "flac": lambda sound: by_libsndfile(sound, format="FLAC"),
    "mp3": lambda sound: by_libsndfile(sound, format="MP3", subtype="MPEG_LAYER_III"),
    "tagged mp3": lambda sound: by_ffmpeg(sound, 16_000, "mp3", "libmp3lame"),
    "opus": lambda sound: by_ffmpeg(sound, 16_000, "ogg", "libopus"),
    "webm": lambda sound: by_ffmpeg(sound, 16_000, "webm", "libopus"),
    "amr": lambda sound: by_ffmpeg(sound[::2], 8000, "amr", "libopencore_amrnb", bit_rate=12_200),
}


def with_size(data, format, size):
    marker, skip, width, order = SIZE_FIELDS[format]
    at = data.index(marker) + skip
    return data[:at] + size.to_bytes(width, order) + data[at + width :]


@pytest.mark.parametrize("size", [0, 32_024])
@pytest.mark.parametrize("format", SIZE_FIELDS)
def test_a_stale_size_loses_nothing(tmp_path, format, size):
    recording = read(tmp_path, with_size(by_libsndfile(voice(3), format=format), format, size))
    assert kinds(recording) == ["header"]
    np.testing.assert_array_equal(recording.source().samples, voice(3))


def test_a_wav_that_was_never_closed_is_read_up_to_its_tags(tmp_path):
    for size, riff_size in ((0, 0), (0, 36), (2**32 - 1, 2**32 - 1)):
        data = with_size(by_libsndfile(voice(2)), "WAV", size) + LIST_CHUNK
        recording = read(tmp_path, data[:4] + riff_size.to_bytes(4, "little") + data[8:])
        assert kinds(recording) == ["header"]
        np.testing.assert_array_equal(recording.source().samples, voice(2))


@pytest.mark.parametrize("tail", [LIST_CHUNK, ID3_TAG, b"TAG" + b"x" * 125, bytes(500), LIST_CHUNK + ID3_TAG])
def test_tags_after_the_sound_are_neither_sound_nor_a_fault(tmp_path, tail):
    recording = read(tmp_path, by_libsndfile(voice(1)) + tail)
    assert (recording.duration_s, recording.findings) == (1, ())


@pytest.mark.parametrize("tail", [b"TAG" + b"x" * 125, b"APETAGEX" + bytes(200)])
@pytest.mark.parametrize("encoding", ["mp3", "flac", "opus"])
def test_tags_after_compressed_sound_are_no_fault(tmp_path, encoding, tail):
    recording = read(tmp_path, ENCODINGS[encoding](voice(2)) + tail)
    assert (recording.duration_s, recording.findings) == (pytest.approx(2, abs=0.05), ())


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_a_cut_file_is_read_as_far_as_it_goes(tmp_path, encoding):
    data = ENCODINGS[encoding](voice(6))
    recording = read(tmp_path, data[: len(data) * 3 // 5 + 7])
    assert kinds(recording) == ["truncated"]
    assert 2.5 < recording.duration_s < 4.2


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_joined_files_are_both_read(tmp_path, encoding):
    recording = read(tmp_path, ENCODINGS[encoding](voice(2)) + ENCODINGS[encoding](other_voice(3)))
    [finding] = recording.findings
    assert (finding.kind, finding.start_s) == ("join", pytest.approx(2, abs=0.05))
    assert recording.duration_s == pytest.approx(5, abs=0.1)
    assert likeness(recording.source().samples[32_000:], other_voice(3)) > 0.5


def test_joined_files_may_differ_in_rate(tmp_path):
    parts = [by_libsndfile(voice(2, rate), rate, "OGG", "VORBIS") for rate in (44_100, 8000)]
    recording = read(tmp_path, b"".join(parts))
    assert (kinds(recording), recording.duration_s) == (["format-change", "join"], pytest.approx(4, abs=0.1))


@pytest.mark.parametrize(
    ("format", "codec"), [("matroska", "flac"), ("mpegts", "aac"), ("mp4", "aac"), ("webm", "libopus")]
)
def test_speech_after_a_gap_keeps_its_time(tmp_path, format, codec):
    data = by_ffmpeg(voice(5), 16_000, format, codec, retime=lambda t: None if 1 <= t < 2.5 else t)
    recording = read(tmp_path, data)
    [gap] = recording.findings
    assert (gap.kind, gap.start_s, gap.end_s) == (
        "gap",
        pytest.approx(1, abs=0.3),
        pytest.approx(2.5, abs=0.3),
    )
    assert recording.duration_s == pytest.approx(5, abs=0.15)


def test_jittery_timestamps_are_no_fault(tmp_path):
    data = by_ffmpeg(voice(5), 16_000, "webm", "libopus", retime=lambda t: t + 0.03 * np.sin(3 * t) ** 2)
    assert read(tmp_path, data).findings == ()


@pytest.mark.parametrize("encoding", ["flac", "opus", "mp3", "webm", "amr"])
def test_damage_in_the_middle_is_reported_and_the_rest_is_read(tmp_path, encoding):
    data = bytearray(ENCODINGS[encoding](voice(12)))
    data[len(data) // 3 : len(data) // 3 + 1500] = np.random.default_rng(0).bytes(1500)
    recording = read(tmp_path, data)
    assert {"damage", "gap"} & set(kinds(recording))
    assert recording.duration_s == pytest.approx(12, abs=0.7)
    assert likeness(recording.source().samples[-32_000:], voice(12)[-32_000:]) > 0.5
