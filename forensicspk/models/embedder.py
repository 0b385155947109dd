"""Published speaker-embedding networks in ONNX form, each fed the features that its family was trained on."""

import hashlib
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from forensicspk.audio.speech import FRAMES_PER_S, HOP, RATE, Speech
from forensicspk.errors import InputError
from forensicspk.features.kaldi import FRAME_LENGTH, N_BANDS, Window, filter_bank
from forensicspk.models.onnx_graph import drop_last_rectifier, has_outside_weights, parse_model
from forensicspk.models.whitening import unit

MAX_MODEL_BYTES = 10**9

_PIECE_FRAMES = 15 * FRAMES_PER_S
_FEWEST_FRAMES = FRAMES_PER_S // 2
_PAUSE_MARGIN_FRAMES = 5


@dataclass(frozen=True)
class Family:
    """A toolkit's conventions: its front end, and the names that its own exporter gives input and output."""

    name: str
    window: Window
    scale: float
    ports: tuple[str, str]


FAMILIES = (
    Family("WeSpeaker", "hamming", 32768, ("feats", "embs")),
    Family("3D-Speaker", "povey", 1, ("feature", "embedding")),
)


class Embedder:
    """One network, which threads may share. Each call runs on its own thread alone."""

    def __init__(self, path: Path) -> None:
        content = _read(path)
        self.name = path.stem
        self.sha256 = hashlib.sha256(content).hexdigest()
        self._session = _open(content, path)
        self.family = _family(self._session, path)
        self._input = self._session.get_inputs()[0].name

    def embed(self, speech: Speech) -> np.ndarray:
        """Return a float32 unit vector for the speech without its pauses, in bounded memory."""
        frames = spoken_frames(speech.active)
        pieces = np.array_split(frames, -(-len(frames) // _PIECE_FRAMES))
        return unit(np.mean([self.embed_frames(speech.samples, piece) for piece in pieces], 0))

    def embed_frames(self, samples: np.ndarray, frames: np.ndarray) -> np.ndarray:
        """Return a float32 unit vector for the given 10 ms frames of the samples, joined end to end."""
        if len(samples) < FRAME_LENGTH:
            samples = np.pad(samples, (0, FRAME_LENGTH))
        # Kaldi's row t is centred on frame t + 1.
        rows = np.clip(frames - 1, 0, (len(samples) - FRAME_LENGTH) // HOP)
        rows = np.resize(rows, max(len(rows), _FEWEST_FRAMES))
        features = filter_bank(samples, self.family.window, self.family.scale, rows)
        try:
            vector = self._session.run(None, {self._input: (features - features.mean(0))[None]})[0]
        except Exception as error:  # ONNX Runtime's errors have no narrower base.
            raise InputError(f"The model “{self.name}” fails to run. Choose another model.") from error
        if vector.ndim != 2 or not np.isfinite(vector).all():
            raise InputError(f"The model “{self.name}” gives no usable embedding. Choose another model.")
        return unit(vector[0])


def spoken_frames(active: np.ndarray) -> np.ndarray:
    """Return the indices of the speech and a margin round it, or of all frames if none is speech."""
    near = np.convolve(active, np.ones(2 * _PAUSE_MARGIN_FRAMES + 1))[_PAUSE_MARGIN_FRAMES:][: len(active)]
    return np.flatnonzero(near) if active.any() else np.arange(len(active))


def _read(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_MODEL_BYTES:
            raise InputError(f"{path} is larger than the {MAX_MODEL_BYTES // 10**9} GB that a model may be.")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read the model {path}: {error.strerror}.") from error


def _open(content: bytes, path: Path) -> Any:
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 4
    try:
        model = parse_model(content)
        if not has_outside_weights(model):
            # Some exports end in one, which sets about half of an embedding's values to zero.
            drop_last_rectifier(model)
            return onnxruntime.InferenceSession(model.SerializeToString(), options, ["CPUExecutionProvider"])
    except Exception as error:
        raise InputError(f"{path} is not an ONNX model, or is damaged. Fetch or export it again.") from error
    raise InputError(
        f"{path} keeps weights in other files, which its hash cannot cover. Export it as one file."
    )


def _family(session: Any, path: Path) -> Family:
    inputs, outputs = session.get_inputs(), session.get_outputs()
    metadata = session.get_modelmeta().custom_metadata_map
    if "framework" in metadata:
        matches = [
            family for family in FAMILIES if family.name.casefold() == metadata["framework"].casefold()
        ]
    else:
        matches = [family for family in FAMILIES if family.ports == tuple(p.name for p in inputs + outputs)]
    if not matches:
        raise InputError(
            f"{path} is not a speaker model of a known family, so the features that it needs are not known. "
            f"Use an ONNX export from {' or '.join(family.name for family in FAMILIES)}."
        )
    if (
        len(inputs) != 1
        or inputs[0].shape[2:] != [N_BANDS]
        or metadata.get("sample_rate", str(RATE)) != str(RATE)
    ):
        raise InputError(f"{path} does not take {N_BANDS} mel bands of 16 kHz sound. Use a model that does.")
    scales = {"0": 32768, "1": 1}
    return replace(matches[0], scale=scales.get(metadata.get("normalize_samples", ""), matches[0].scale))
