"""Find the speech in a sound, with the Silero voice activity detector."""

from functools import cache
from typing import Any

import numpy as np

from forensicspk.audio.speech import HOP
from forensicspk.paths import RESOURCES
from forensicspk.progress import Progress, silent

MODEL = RESOURCES / "silero" / "silero_vad_16k_sequence.onnx"
STEP, CONTEXT = 512, 64
BLOCK = 1024 * STEP


@cache
def _session() -> Any:
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    return onnxruntime.InferenceSession(str(MODEL), options, ["CPUExecutionProvider"])


def detect_speech(samples: np.ndarray, progress: Progress = silent) -> np.ndarray:
    """Return (len(samples) // HOP,) bool: whether each 10 ms frame is speech."""
    frames = samples[: len(samples) // HOP * HOP].reshape(-1, HOP)
    power = np.einsum("ij,ij->i", frames, frames) / HOP
    if not power.any():
        return power > 0
    gain = 0.1 / np.sqrt(np.percentile(power[power > 0], 90))
    padded = (np.pad(samples, (CONTEXT, -len(samples) % STEP)) * gain).astype(np.float32)
    rows = np.lib.stride_tricks.sliding_window_view(padded, CONTEXT + STEP)[::STEP]
    state = np.zeros((1, 1, 128), np.float32)
    chances = _session().run(None, {"input": np.ascontiguousarray(rows), "h": state, "c": state})[0]
    return (chances[(np.arange(len(frames)) * HOP + HOP // 2) // STEP] > 0.4) & (power > 0)
