"""The parts of a timeline that are computed pixel by pixel."""

from functools import cache

import numpy as np
from PySide6.QtGui import QColor, QImage

from forensicspk.features import display
from forensicspk.gui.timeline.scene import RANGE_DB, Scene

MASKED, RELIABLE = "#66758a", "#f3745f"

_MOST_COLUMNS = 1600


@cache
def _gradient(*stops: str) -> list[int]:
    """Return 256 colours that run evenly through the stops, which may be translucent."""
    channels = np.array([QColor(stop).getRgb() for stop in stops]).T
    levels = np.linspace(0, len(stops) - 1, 256)
    colours = np.transpose([np.interp(levels, range(len(stops)), channel) for channel in channels])
    return [QColor(*rgba).rgba() for rgba in colours.astype(int).tolist()]


# From dark to light without a step back, so that levels read the same under colour blindness.
_COLOURS = _gradient(
    "#04030f", "#1d1147", "#51127c", "#822681", "#b63679", "#e65164", "#fb8861", "#fec287", "#fcfdbf"
)
_GREYS = _gradient("#1a222e", "#3a4759", "#b9c5d6")


def spectrogram(scene: Scene, width: int) -> list[QImage]:
    """Return the spectrogram, and then the same in grey over all that the mask does not rely on."""
    span = (scene.view.start_s, scene.view.end_s, min(width, _MOST_COLUMNS))
    shown = scene.layers.top_hz >= display.ROW_HZ
    if rebuilt := scene.reconstruction:
        columns = display.frame_columns(rebuilt.levels_db, rebuilt.frames, *span, -RANGE_DB)
        levels_db = display.band_rows(columns, rebuilt.edges_hz, display.ROW_HZ[shown], -RANGE_DB)
        return [_image(1 + levels_db / RANGE_DB, _COLOURS)]
    levels_db = display.spectrogram_db(scene.sound.samples, *span, scene.layers.window_s)[:, shown]
    shades = 1 + (levels_db - scene.sound.loudest_db) / RANGE_DB
    if (analysis := scene.analysis) is None or not scene.layers.mask:
        return [_image(shades, _COLOURS)]
    # Pauses, and time outside the selection, are no more scored than the masked cells are.
    reliable = display.frame_columns(analysis.mask.reliability, analysis.frames, *span)
    reliable *= display.frame_columns(analysis.active[:, None], analysis.frames, *span)
    cover = 1 - display.band_rows(reliable, analysis.mask.edges_hz, display.ROW_HZ[shown])
    grey = _image(shades, _GREYS)
    grey.setAlphaChannel(_image(cover * scene.layers.opacity, _gradient("black", "white")))
    return [_image(shades, _COLOURS), grey]


def speech_strip(scene: Scene, width: int, colour: str) -> QImage:
    assert scene.analysis is not None
    span = (scene.view.start_s, scene.view.end_s, width)
    spoken = scene.analysis.spoken
    shares = display.frame_columns(np.ones((len(spoken), 1), bool), spoken, *span)
    return _image(shares, _gradient(colour.replace("#", "#00"), colour))


def waveform(scene: Scene, width: int, height: int, colour: str) -> QImage:
    lows, highs = scene.sound.peaks.columns(scene.view.start_s, scene.view.end_s, width)
    scale = (height / 2 - 1) / max(scene.sound.peaks.largest, 1e-4)
    # Each column reaches to its neighbour, so that the trace is unbroken at any zoom.
    lows, highs = np.minimum(lows, np.r_[highs[1:], highs[-1]]), np.maximum(highs, np.r_[lows[1:], lows[-1]])
    rows = np.arange(height, dtype=np.float32) - (height - 1) / 2
    cover = np.minimum(rows - lows[:, None] * scale, highs[:, None] * scale - rows) + 1
    return _image(cover, _gradient(colour.replace("#", "#00"), colour))


def colour_bar() -> QImage:
    return _image(np.linspace(0, 1, 256)[None], _COLOURS)


def _image(shares: np.ndarray, colours: list[int]) -> QImage:
    """Return (columns, rows from the bottom) shares from 0 to 1, in 256 colours."""
    indices = np.ascontiguousarray((shares.clip(0, 1) * 255).astype(np.uint8).T[::-1])
    height, width = indices.shape
    image = QImage(indices.data, width, height, width, QImage.Format.Format_Indexed8)
    image.setColorTable(colours)
    return image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)
