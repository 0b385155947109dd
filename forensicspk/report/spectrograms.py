"""An exhibit's spectrogram under its mask and cut-offs, and the place of its segments in the recording."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from forensicspk.audio.speech import FRAMES_PER_S, RATE
from forensicspk.conditions.condition import FULL_BAND_HZ
from forensicspk.engine.results import Inspection, Picture
from forensicspk.features import display
from forensicspk.features.spectrum import BIN_HZ
from forensicspk.report.canvas import BLUE, DASHES, INK, MUTED, WIDTH_IN, canvas, svg

# Syllables blur together in a longer stretch.
SHOWN_S = 20

_COLUMNS = 1200
_RANGE_DB = 55
_WINDOW_S = 0.02
_TOP_KHZ = RATE / 2000
# The colours of silence and of the loudest sound.
_RELIABLE = ("#ffffff", "#06142b")
_UNRELIABLE = ("#fde6c8", "#a84a08")
_PAUSE = ("#eceef1", "#7d8692")


def masked_spectrogram(picture: Picture) -> tuple[str, float]:
    """Return the figure, and how many seconds of the selection it shows."""
    first_s, last_s = _stretch(picture)
    # A method may use what noise has damaged, so its mask claims no reliability.
    kept, dropped = ("Used", "Left out") if picture.mask_is_scored else ("Reliable", "Unreliable")
    with canvas(2.6) as figure:
        axes = figure.add_axes((0.06, 0.155, 0.79, 0.735))
        shares = figure.add_axes((0.87, 0.155, 0.112, 0.735), sharey=axes)
        spans = picture.speech.spans
        # An unbroken stretch can keep the recording's own times.
        origin_s = spans[0].start_s if len(spans) == 1 else 0
        extent = (origin_s + first_s, origin_s + last_s, 0, _TOP_KHZ)
        image = _image(picture, first_s, last_s)
        axes.imshow(image, extent=extent, origin="lower", aspect="auto", interpolation="none")
        _cut_offs(axes, picture)
        _time_axis(axes, picture, *extent[:2])
        axes.set(ylim=(0, _TOP_KHZ), yticks=range(0, 9, 2), ylabel="Frequency (kHz)")
        _shares(shares, picture, kept)
        key = [
            Patch(color="#2b3a52", label=kept),
            Patch(color="#eeb070", label=dropped),
            Patch(color="#cfd3d9", label="Pause"),
            Line2D([], [], color=INK, linestyle=DASHES[1], linewidth=0.9, label="Cut-off"),
        ]
        axes.legend(
            handles=key, ncols=4, loc="lower left", bbox_to_anchor=(0, 1.02), borderaxespad=0, borderpad=0
        )
        return svg(figure), last_s - first_s


def segment_strips(inspections: Sequence[tuple[str, Inspection]]) -> str:
    """Return a bar for each labelled recording, filled where it was selected."""
    row_in = 0.42
    with canvas(row_in * len(inspections) + 0.05) as figure:
        height_in = figure.get_figheight()
        for row, (label, inspection) in enumerate(inspections):
            bottom = (height_in - row * row_in - 0.17) / height_in
            axes = figure.add_axes((0.38 / WIDTH_IN, bottom, 0.91, 0.14 / height_in))
            spans = [(s.start_s, s.end_s - s.start_s) for s in inspection.segments]
            axes.broken_barh(spans or [(0, inspection.duration_s)], (0, 1), color=BLUE, linewidth=0.2)
            axes.set(xlim=(0, max(inspection.duration_s, 0.01)), ylim=(0, 1), yticks=[], facecolor=_PAUSE[0])
            axes.set_ylabel(label, rotation=0, ha="left", va="center", fontweight="bold")
            axes.yaxis.set_label_coords(-0.065, 0.4)
            axes.xaxis.set_major_formatter("{x:g} s")
        return svg(figure)


def _stretch(picture: Picture) -> tuple[float, float]:
    """Return the part to draw, on the selection's own time axis: from just before the first speech."""
    speech = picture.speech
    spoken_s = int(speech.active.argmax()) / FRAMES_PER_S if speech.active.any() else 0
    first_s = max(0, int(min(spoken_s, speech.duration_s - SHOWN_S)))
    return first_s, max(min(first_s + SHOWN_S, speech.duration_s), 1 / FRAMES_PER_S)


def _image(picture: Picture, first_s: float, last_s: float) -> np.ndarray:
    """Return (257, _COLUMNS, 3) bytes."""
    speech, mask = picture.speech, picture.mask
    levels = display.spectrogram_db(speech.samples, first_s, last_s, _COLUMNS, _WINDOW_S)
    # Speech weakens with frequency; a gentle lift keeps its upper half visible.
    levels += 10 * np.log10(1 + BIN_HZ / 500)
    loudest = max(float(np.percentile(levels, 99.8)), display.FLOOR_DB + 2 * _RANGE_DB)
    darkness = np.clip(1 + (levels - loudest) / _RANGE_DB, 0, 1)[..., None] ** 1.5

    def shaded(colours: tuple[str, str]) -> np.ndarray:
        light, dark = (np.array(to_rgb(colour)) for colour in colours)
        return light + darkness * (dark - light)

    def columns(values: np.ndarray) -> np.ndarray:
        return display.frame_columns(values, np.arange(len(values)), first_s, last_s, _COLUMNS)

    reliability = display.band_rows(columns(mask.reliability), mask.edges_hz, _row_hz())[..., None]
    spoken = reliability * shaded(_RELIABLE) + (1 - reliability) * shaded(_UNRELIABLE)
    colours = np.where(columns(speech.active[:, None])[..., None] >= 0.5, spoken, shaded(_PAUSE))
    return np.round(255 * colours).astype(np.uint8).transpose(1, 0, 2)


def _row_hz() -> np.ndarray:
    return np.minimum(BIN_HZ, RATE / 2 - 1)


def _cut_offs(axes: Axes, picture: Picture) -> None:
    band_hz = picture.inspection.condition.channel.band_hz
    for edge_hz, limit_hz in zip(band_hz, FULL_BAND_HZ, strict=True):
        if edge_hz != limit_hz:
            axes.axhline(edge_hz / 1000, color="white", linewidth=1.6, alpha=0.8)
            axes.axhline(edge_hz / 1000, color=INK, linestyle=DASHES[1], linewidth=0.9)
            below = edge_hz > 7000
            axes.annotate(
                f"{edge_hz:.0f} Hz",
                (1, edge_hz / 1000),
                (-4, -4 if below else 3.5),
                xycoords=("axes fraction", "data"),
                textcoords="offset points",
                ha="right",
                va="top" if below else "bottom",
                size=8.5,
                bbox={"facecolor": "white", "linewidth": 0, "pad": 1.2},
            )


def _time_axis(axes: Axes, picture: Picture, first_s: float, last_s: float) -> None:
    spans = picture.speech.spans
    joins_s = np.cumsum([span.end_s - span.start_s for span in spans[:-1]])
    for join_s in joins_s[(first_s < joins_s) & (joins_s < last_s)]:
        axes.axvline(join_s, color=MUTED, linewidth=0.6)
    axes.xaxis.get_major_locator().set_params(steps=[1, 2, 5, 10])  # type: ignore[call-arg]
    within = "the joined segments" if len(spans) > 1 else "the recording"
    axes.set(xlim=(first_s, last_s), xlabel=f"Time in {within} (s)")


def _shares(axes: Axes, picture: Picture, name: str) -> None:
    mask, active = picture.mask, picture.speech.active
    if active.any():
        percent = 100 * mask.reliability[active].mean(0, dtype=np.float64)
        axes.stairs(percent, mask.edges_hz / 1000, orientation="horizontal", fill=True, color="#2b3a52")
    axes.set(xlim=(0, 100), xticks=(50, 100), xlabel=f"{name} (%)", facecolor=_UNRELIABLE[0])
    axes.tick_params(labelleft=False, left=False)
