import numpy as np
import pytest

from forensicspk.audio.intake import read_opening, read_recording
from forensicspk.errors import Cancelled, InputError
from tests.audio.making import by_ffmpeg, by_libsndfile, kinds, likeness, read, voice


@pytest.mark.parametrize(
    ("format", "subtype", "endian", "rate", "codec"),
    [
        ("AIFF", "PCM_24", "FILE", 44_100, "pcm_s24be"),
        ("AIFF", "ULAW", "FILE", 8000, "pcm_mulaw"),
        ("CAF", "PCM_16", "FILE", 48_000, "pcm_s16be"),
        ("CAF", "ALAC_16", "FILE", 44_100, "alac"),
        ("AU", "ALAW", "FILE", 8000, "pcm_alaw"),
        ("AU", "G721_32", "FILE", 8000, "adpcm_g726"),
        ("AU", "G723_24", "FILE", 8000, "adpcm_g726"),
        ("W64", "FLOAT", "FILE", 96_000, "pcm_f32le"),
        ("RF64", "PCM_24", "FILE", 48_000, "pcm_s24le"),
        ("WAV", "PCM_16", "BIG", 16_000, "pcm_s16be"),
        ("WAV", "DOUBLE", "FILE", 192_000, "pcm_f64le"),
        ("WAV", "MS_ADPCM", "FILE", 22_050, "adpcm_ms"),
        ("WAV", "NMS_ADPCM_32", "FILE", 8000, "adpcm_nms"),
        ("NIST", "PCM_16", "BIG", 16_000, "pcm_s16be"),
        ("NIST", "PCM_16", "LITTLE", 16_000, "pcm_s16le"),
        ("FLAC", "PCM_24", "FILE", 88_200, "flac"),
        ("OGG", "VORBIS", "FILE", 8000, "vorbis"),
        ("MP3", "MPEG_LAYER_III", "FILE", 44_100, "mp3"),
        ("RAW", "GSM610", "FILE", 8000, "gsm"),
    ],
)
def test_files_written_by_libsndfile(tmp_path, format, subtype, endian, rate, codec):
    recording = read(tmp_path, by_libsndfile(voice(3, rate), rate, format, subtype, endian))
    assert (recording.codec, recording.sample_rate, recording.findings) == (codec, rate, ())
    assert recording.duration_s == pytest.approx(3, abs=0.1)
    assert likeness(recording.source().samples, voice(3)) > 0.95


@pytest.mark.parametrize(
    ("name", "format", "encoder", "rate"),
    [
        ("a.ts", "mpegts", "aac", 48_000),
        ("a.ts", "mpegts", "mp2", 32_000),
        ("a.mts", "mpegts", "ac3", 48_000),
        ("a.mpg", "mpeg", "mp2", 44_100),
        ("a.avi", "avi", "libmp3lame", 22_050),
        ("a.avi", "avi", "pcm_mulaw", 8000),
        ("a.flv", "flv", "aac", 44_100),
        ("a.aac", "adts", "aac", 16_000),
        ("a.ac3", "ac3", "ac3", 32_000),
        ("a.mov", "mov", "pcm_s16be", 48_000),
        ("a.M4A", "ipod", "alac", 44_100),
        ("a.wav", "wav", "g722", 16_000),
        ("a.wav", "wav", "libmp3lame", 16_000),
        ("a.wma", "asf", "wmav2", 44_100),
        ("a.mka", "matroska", "libopus", 48_000),
        ("a.caf", "caf", "pcm_alaw", 8000),
        ("a.oga", "ogg", "flac", 16_000),
        ("a.wv", "wv", "wavpack", 22_050),
    ],
)
def test_files_written_by_ffmpeg(tmp_path, name, format, encoder, rate):
    recording = read(tmp_path, by_ffmpeg(voice(3, rate), rate, format, encoder, bit_rate=64_000), name)
    assert (recording.sample_rate, recording.findings) == (rate, ())
    assert recording.duration_s == pytest.approx(3, abs=0.15)
    assert likeness(recording.source().samples, voice(3)) > 0.95


@pytest.mark.parametrize("bit_rate", [4750, 7400, 7950, 12_200])
def test_amr_names_its_mode(tmp_path, bit_rate):
    recording = read(tmp_path, by_ffmpeg(voice(1, 8000), 8000, "amr", "libopencore_amrnb", bit_rate=bit_rate))
    assert (recording.codec, recording.bit_rate) == ("amr_nb", bit_rate)


def test_wideband_amr_keeps_its_pauses(tmp_path):
    # There is no encoder at hand, but any bits make a valid frame: 12.65 kbit/s, then "no data".
    rng = np.random.default_rng(0)
    spoken = b"".join(b"\x14" + rng.bytes(32) for _ in range(50))
    recording = read(tmp_path, b"#!AMR-WB\n" + spoken + b"\x7c" * 25 + spoken, "a.awb")
    assert (recording.codec, recording.bit_rate, recording.sample_rate) == ("amr_wb", 12_650, 16_000)
    assert recording.duration_s == 2.5


def test_a_change_of_rate_and_channels_keeps_pitch_and_time(tmp_path):
    first = by_ffmpeg(voice(2, 16_000), 16_000, "adts", "aac")
    second = by_ffmpeg(np.column_stack([voice(2, 44_100)] * 2), 44_100, "adts", "aac", "stereo")
    recording = read(tmp_path, first + second)
    [finding] = recording.findings
    assert (finding.kind, finding.start_s) == ("format-change", pytest.approx(2, abs=0.15))
    for source in recording.sources:
        assert min(likeness(half, voice(2)) for half in np.split(source.samples, [33_000])) > 0.95


def test_a_suffix_is_a_finding_only_if_it_names_another_format(tmp_path):
    data = by_libsndfile(voice(1), format="FLAC")
    assert kinds(read(tmp_path, data, "a.MP3")) == ["misnamed"]
    assert kinds(read(tmp_path, data, "a.raw")) == kinds(read(tmp_path, data, "concat:a.2024")) == []


@pytest.mark.parametrize(
    "text", ["ffconcat version 1.0\nfile b.wav\n", "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nb.wav\n"]
)
def test_playlists_never_open_their_neighbours(tmp_path, monkeypatch, text):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "b.wav").write_bytes(by_libsndfile(voice(1)))
    with pytest.raises(InputError, match="playlist"):
        read(tmp_path, text.encode(), "a.m3u8")


def test_missing_files_and_folders_are_refused(tmp_path):
    with pytest.raises(InputError, match=r"No such file|cannot find"):
        read_recording(tmp_path / "absent.wav")
    with pytest.raises(InputError, match="is a folder"):
        read_recording(tmp_path)


@pytest.mark.parametrize("format", ["WAV", "FLAC"])
def test_long_files_report_progress_and_can_be_cancelled_or_previewed(tmp_path, format):
    sound = np.tile(voice(20), 6)
    steps = []
    recording = read(
        tmp_path, by_libsndfile(sound, format=format), progress=lambda _, *step: steps.append(step)
    )
    np.testing.assert_array_equal(recording.source().samples, sound)
    np.testing.assert_array_equal(read_opening(recording.path, 5), sound[:80_000])
    assert len(steps) > 2 and steps == sorted(steps) and all(done <= total for done, total in steps)

    def cancel(*_):
        raise Cancelled

    with pytest.raises(Cancelled):
        read_recording(recording.path, cancel)


def test_a_file_that_grows_while_it_is_read_is_refused(tmp_path):
    def append(*_):
        with (tmp_path / "exhibit").open("ab") as file:
            file.write(b"more")

    with pytest.raises(InputError, match="changed while"):
        read(tmp_path, by_libsndfile(voice(1)), progress=append)
