"""How a recording was stored must not move its likelihood ratio."""

import numpy as np
import pytest
import soxr

from forensicspk import engine
from forensicspk.engine import Exhibit, System
from tests.engine.test_comparison import BUILT_IN_METHODS
from tests.recordings import shared_rows, sound, write_sound


def restored(folder, samples):
    """Return the sound as it is, and then stored in each other way."""
    folder.mkdir()
    samples = 0.45 * samples / np.abs(samples).max()
    ways = {
        "plain.wav": (samples, 16_000),
        "quiet.wav": (samples * 10 ** (-30 / 20), 16_000),
        "loud.wav": (samples * 2, 16_000),
        "inverted.wav": (-samples, 16_000),
        "late.wav": (np.pad(samples, (24_123, 0)), 16_000),
        "lossless.flac": (samples, 16_000),
        "upsampled.wav": (soxr.resample(samples, 16_000, 44_100, "VHQ"), 44_100),
    }
    return [Exhibit(write_sound(folder / name, *way)) for name, way in ways.items()]


@pytest.fixture(scope="module")
def sides(shared, tmp_path_factory):
    folder, (first, second, *_) = tmp_path_factory.mktemp("stored"), shared_rows(shared, "population", "f")
    return restored(folder / "known", sound(first["path"], 0, 25)), restored(
        folder / "questioned", sound(second["path"], 0, 10)
    )


@pytest.mark.parametrize("method", [name for name in BUILT_IN_METHODS if name != "nerf"])
def test_gain_polarity_silence_container_and_rate_move_the_ratio_little(sides, method):
    scores = engine.search(*sides, System(method)).log10_lrs
    assert np.abs(np.concatenate([scores[0], scores[:, 0]]) - scores[0, 0]).max() < 0.2


def test_the_number_of_workers_changes_nothing(monkeypatch):
    ratios = []
    for workers in "13":
        monkeypatch.setenv("FORENSICSPK_WORKERS", workers)
        ratios.append(engine.compare(engine.demo_request()).lr)
    assert ratios[0] == ratios[1]
