"""Try each part of the installation that a comparison rests on."""

import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from forensicspk.audio.intake import read_recording
from forensicspk.audio.selection import select_speech
from forensicspk.audio.speech import RATE
from forensicspk.conditions.codecs import BIT_RATES, coding_rate, store
from forensicspk.conditions.condition import Codec
from forensicspk.engine.catalogue import components, list_methods
from forensicspk.engine.comparison import compare, demo_request
from forensicspk.engine.models import installed_model
from forensicspk.engine.requests import System
from forensicspk.engine.scorers import load_scorers
from forensicspk.errors import InputError
from forensicspk.paths import home


@dataclass(frozen=True)
class Check:
    """`limited` means that comparisons work, but something else does not."""

    part: str
    status: Literal["ok", "limited", "failed"]
    detail: str


def run_check(part: str, attempt: Callable[[], str], essential: bool = True) -> Check:
    """Return what `attempt` says, or how it failed. A broken installation may fail in any way at all."""
    try:
        return Check(part, "ok", attempt())
    except Exception as error:
        detail = str(error) if isinstance(error, InputError) else f"{error!r}. Reinstall forensicspk."
        return Check(part, "failed" if essential else "limited", detail)


def check_engine() -> list[Check]:
    return [
        run_check("Codecs", _codecs),
        run_check("Speech detector", _speech_detector),
        run_check("Built-in models", _built_in_models),
        run_check("Speaker model", _speaker_model, essential=False),
        run_check("Data folder", _data_folder),
        run_check("Demo comparison", _demo),
    ]


def _codecs() -> str:
    import av

    from forensicspk.audio.packet_decoding import DECODERS

    if missing := sorted(set(DECODERS.values()) - av.codecs_available):
        raise InputError(f"PyAV {av.__version__} lacks {', '.join(missing)}. Reinstall forensicspk.")
    tone = np.sin(2 * np.pi * 500 * np.arange(RATE // 2) / RATE, dtype=np.float32)
    for name, bit_rates in BIT_RATES.items():
        codec = Codec(name, bit_rates[-1])
        if not store(tone, coding_rate(codec), codec).any():
            raise InputError(f"A tone came back from {name} as silence. Reinstall forensicspk.")
    return f"PyAV {av.__version__} encodes and decodes {', '.join(BIT_RATES)}."


def _speech_detector() -> str:
    speech = select_speech(read_recording(demo_request().questioned.path))
    if not speech.speech_s:
        raise InputError("It finds no speech in the demo's call. Reinstall forensicspk.")
    return f"It finds {speech.speech_s:.0f} s of speech in the demo's call."


def _built_in_models() -> str:
    parts = {name: kind for method in list_methods() for name, kind in components(method.name).items()}
    names = [name for name, kind in parts.items() if not kind.needs_model]
    for name in names:
        load_scorers(System(name))
    return f"Loaded {', '.join(names)}."


def _speaker_model() -> str:
    path = installed_model()
    if path is None:
        raise InputError("None is installed. One makes comparisons more accurate: see `forensicspk models`.")
    load_scorers(System("embedding"))
    return f"Loaded {path.stem}."


def _data_folder() -> str:
    try:
        home().mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=home()).close()
    except OSError as error:
        raise InputError(f"Cannot write in {home()}: {error.strerror}. Set FORENSICSPK_HOME.") from error
    return str(home())


def _demo() -> str:
    comparison = compare(demo_request())
    if comparison.lr is None:
        raise InputError(f"It was declined. {' '.join(comparison.reasons)}")
    return f"It gives an {comparison.grade} likelihood ratio."
