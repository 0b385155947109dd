import os
import subprocess
import sys

import numpy as np
import pytest
import soundfile

from forensicspk.audio.speech import Segment
from forensicspk.corpus import cache as cache_module
from forensicspk.corpus import loading
from forensicspk.corpus.cache import Cache, digest
from forensicspk.corpus.loading import load_speech
from forensicspk.corpus.manifest import Entry


def recall(cache, key, value):
    """Return what the cache holds for the key, which is `value` only if it had nothing."""
    return int(cache.arrays(key, lambda: {"x": np.full(1000, value)})["x"][0])


def test_work_is_done_once_for_each_key_and_version(tmp_path, monkeypatch):
    assert [recall(Cache(tmp_path), (key,), n) for n, key in enumerate("aba")] == [0, 1, 0]
    monkeypatch.setattr(cache_module, "__version__", "next")
    assert recall(Cache(tmp_path), ("a",), 7) == 7


def test_keys_tell_apart_what_repr_does_not():
    first, second = np.zeros(5000), np.zeros(5000)
    second[2500] = 1
    assert digest((1, [first])) != digest((1, [second]))
    assert digest(("a", "bc")) != digest(("ab", "c"))
    assert digest({"a": 1, "b": 2}) == digest({"b": 2, "a": 1})


def test_a_damaged_file_is_never_believed(tmp_path):
    cache, rng = Cache(tmp_path), np.random.default_rng(0)
    expected = {"x": np.arange(20.0), "y": np.ones(3)}
    cache.arrays(("k",), lambda: expected)
    (path,) = tmp_path.iterdir()
    whole = path.read_bytes()
    damaged = [whole[:length] for length in range(0, len(whole), 37)] + [rng.bytes(len(whole))]
    damaged += [
        whole.replace(np.float64(7).tobytes(), bytes(8)),
        whole.replace(b"PK\1\2-\3-", b"PK\1\2-\3\xad"),
    ]
    for content in damaged:
        path.write_bytes(content)
        np.testing.assert_equal(cache.arrays(("k",), lambda: expected), expected)


def test_a_home_that_cannot_be_written_only_costs_time(tmp_path):
    (tmp_path / "file").touch()
    assert [recall(Cache(tmp_path / "file" / "cache"), ("k",), n) for n in (1, 2)] == [1, 2]


def test_the_least_recently_used_goes_when_the_limit_is_reached(tmp_path):
    cache = Cache(tmp_path, limit_bytes=30_000)
    for n in range(3):
        recall(cache, (n,), n)
        for path in tmp_path.iterdir():
            os.utime(path, (0, path.stat().st_mtime - 10))
    recall(cache, (0,), -1)
    recall(cache, (3,), 3)
    assert sum(path.stat().st_size for path in tmp_path.iterdir()) <= 30_000
    assert [recall(cache, (n,), -1) for n in (0, 3, 1)] == [0, 3, -1]


def test_two_processes_share_a_cache_that_both_keep_trimming(tmp_path):
    script = """
import sys, pathlib, numpy as np
from forensicspk.corpus.cache import Cache
cache = Cache(pathlib.Path(sys.argv[1]), limit_bytes=50_000)
for n in np.arange(200) % 9:
    assert (cache.arrays((n,), lambda: {"x": np.full(1000, n)})["x"] == n).all()
"""
    processes = [subprocess.Popen([sys.executable, "-c", script, tmp_path]) for _ in range(2)]
    assert [process.wait() for process in processes] == [0, 0]


@pytest.fixture
def entry(tmp_path):
    soundfile.write(tmp_path / "a.wav", np.random.default_rng(0).normal(0, 0.1, 16000), 8000)
    return Entry("a.wav", tmp_path / "a.wav", segments=(Segment(0.2, 0.7), Segment(1, 1.5)))


def test_cached_speech_equals_decoded_speech_without_decoding(entry, tmp_path, monkeypatch):
    (decoded,) = load_speech([entry])
    load_speech([entry], cache=Cache(tmp_path / "cache"))
    monkeypatch.delattr(loading, "read_recording")
    np.testing.assert_equal(vars(load_speech([entry], cache=Cache(tmp_path / "cache"))[0]), vars(decoded))


def test_a_changed_file_is_never_stale(entry, tmp_path):
    cache, status = Cache(tmp_path / "cache"), entry.path.stat()
    (before,) = load_speech([entry], cache=cache)
    soundfile.write(entry.path, -soundfile.read(entry.path)[0], 8000)
    os.utime(entry.path, ns=(status.st_atime_ns, status.st_mtime_ns))
    np.testing.assert_allclose(load_speech([entry], cache=cache)[0].samples, -before.samples, atol=1e-4)
