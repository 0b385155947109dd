"""Seeded damage to valid files: each gives a sound result or an `InputError`, and nothing else."""

import numpy as np
import pytest

from forensicspk.audio.labels import SUFFIXES, read_segments, write_segments
from forensicspk.audio.selection import select_speech
from forensicspk.audio.speech import Segment
from forensicspk.errors import InputError
from tests.audio.making import by_ffmpeg, by_libsndfile, read, voice

pytestmark = pytest.mark.filterwarnings("error")

ROUNDS = 60
SCRAPS = [
    b"\0\0\0\0",
    b"\xff\xff\xff\xff",
    b"\xff\xff\xff\x7f",
    b"-",
    b'"',
    b"1e99",
    b"nan",
    b"\n",
    b",",
    b"9" * 400,
]
RECORDINGS = {
    "wav": lambda sound: by_libsndfile(np.column_stack([sound, sound[::-1]])),
    "float": lambda sound: by_libsndfile(sound, 8000, subtype="FLOAT"),
    "adpcm": lambda sound: by_libsndfile(sound, subtype="IMA_ADPCM"),
    **{
        name: lambda sound, name=name: by_libsndfile(sound, format=name)
        for name in ("RF64", "W64", "AIFF", "CAF", "AU", "NIST", "FLAC")
    },
    "mp3": lambda sound: by_ffmpeg(sound, 16_000, "mp3", "libmp3lame"),
    "opus": lambda sound: by_ffmpeg(sound, 16_000, "ogg", "libopus"),
    "webm": lambda sound: by_ffmpeg(sound, 16_000, "webm", "libopus"),
    "m4a": lambda sound: by_ffmpeg(sound, 16_000, "mp4", "aac"),
    "ts": lambda sound: by_ffmpeg(sound, 16_000, "mpegts", "aac"),
    "amr": lambda sound: by_ffmpeg(sound, 8000, "amr", "libopencore_amrnb", bit_rate=7400),
}


def damaged(original, rng):
    data = bytearray(original)
    for _ in range(rng.integers(1, 4)):
        # Half the blows land in the header.
        at = int(rng.integers(max(1, min(len(data), rng.choice([100, len(data)])))))
        scrap = SCRAPS[rng.integers(len(SCRAPS))]
        match rng.integers(6):
            case 0:
                del data[at:]
            case 1:
                data[at:at] = scrap
            case 2:
                data[at : at + len(scrap)] = scrap
            case 3:
                data += original[: rng.integers(len(original))]
            case _:
                data[at : at + 1] = rng.bytes(1)
    return data


@pytest.mark.parametrize("name", RECORDINGS)
def test_damaged_recordings(tmp_path, name):
    rng, original = np.random.default_rng(0), RECORDINGS[name](voice(0.5))
    survivors = 0
    for _ in range(ROUNDS):
        try:
            speech = select_speech(read(tmp_path, damaged(original, rng)), channel=1)
        except InputError:
            continue
        survivors += 1
        assert np.isfinite(speech.samples).all()
    assert survivors


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_damaged_label_files(tmp_path, suffix):
    path, rng = tmp_path / f"a{suffix}", np.random.default_rng(0)
    write_segments(path, [Segment(0.5, 2, "A"), Segment(1.5, 4, "B"), Segment(5, 6, "A")], 10)
    original = path.read_bytes()
    survivors = 0
    for _ in range(5 * ROUNDS):
        path.write_bytes(damaged(original, rng))
        try:
            segments = read_segments(path, "A")
        except InputError:
            continue
        survivors += 1
        assert segments and all(segment.end_s < 1e15 for segment in segments)
    assert survivors
