import numpy as np
import pytest

from forensicspk.audio.speech import RATE
from forensicspk.features import display


@pytest.mark.parametrize("window_s", [0.006, 0.03])
@pytest.mark.parametrize("dtype", [np.float32, np.float16])
def test_a_tone_shows_at_its_time_frequency_and_level(window_s, dtype):
    times = np.arange(2 * RATE) / RATE
    samples = (0.1 * np.sin(2 * np.pi * 2000 * times) * (times >= 1)).astype(dtype)
    levels_db = display.spectrogram_db(samples, 0, 2, 20, window_s)
    assert display.ROW_HZ[levels_db[15].argmax()] == 2000
    assert levels_db[11:].max(axis=1) == pytest.approx(-20, abs=0.1)
    assert levels_db[:9].max() < -100


@pytest.mark.parametrize(("start_s", "end_s"), [(0, 60), (30, 32), (31.23, 31.25)])
def test_a_single_click_is_never_lost_between_columns(start_s, end_s):
    samples = np.zeros(60 * RATE, np.float32)
    samples[round(31.2345 * RATE)] = 0.8
    lows, highs = display.Peaks(samples).columns(start_s, end_s, 500)
    assert highs.max() == np.float32(0.8) and not lows.clip(max=0).any()
    assert highs.argmax() == pytest.approx(500 * (31.2345 - start_s) / (end_s - start_s), abs=2)


def test_a_mask_lands_on_its_own_frames_and_bands():
    values = np.array([[1, 0], [0, 0.5]])
    columns = display.frame_columns(values, np.array([1, 3]), 0, 0.05, 5)
    rows = display.band_rows(columns, np.array([300, 1000, 3400]), np.array([100, 500, 2000, 5000]))
    assert rows.tolist() == [[0, 0, 0, 0], [0, 1, 0, 0], [0, 0, 0, 0], [0, 0, 0.5, 0], [0, 0, 0, 0]]
