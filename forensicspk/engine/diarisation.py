"""Who speaks when, as a proposal to audition, and whether more than one person speaks at all."""

from pathlib import Path

import numpy as np

from forensicspk.audio.intake import read_recording
from forensicspk.audio.recording import Recording
from forensicspk.audio.selection import select_speech
from forensicspk.audio.speech import Segment, Speech
from forensicspk.engine.diarisation_turns import label_frames, turns_of
from forensicspk.engine.models import installed_model
from forensicspk.engine.scorers import built_in_method
from forensicspk.errors import InputError
from forensicspk.models.clustering import (
    MOST_SPEAKERS,
    OVERLAP,
    first_groups,
    likeness,
    settled,
    speaker_centres,
)
from forensicspk.models.embedder import Embedder
from forensicspk.parallel import map_items
from forensicspk.progress import Progress, silent

# Windows are laid over the net speech, without its pauses.
_HOP_FRAMES = 50
_WINDOW_FRAMES = OVERLAP * _HOP_FRAMES
_BLOCK_WINDOWS = 40

# Groups of windows that are more alike than this are one speaker.
_SAME_VOICE_BY_MODEL = 0.75
_SAME_VOICE_BUILT_IN = 0.5

# Refusing an exhibit needs more: a likeness under this, less the doubt over the smaller group's windows.
_CLEARLY_OTHER_VOICE, _DOUBT = 0.48, 1.4
_LEAST_CHECKED_SPEECH_S = 6
_MOST_CHECKED_BLOCKS = 8


def diarise(
    recording: Path | Recording,
    channel: int | None = None,
    speakers: int | None = None,
    model: Path | None = None,
    progress: Progress = silent,
) -> tuple[Segment, ...]:
    """Return the turns in order, labelled “Speaker 1” and so on. Overlapping speech goes to one speaker.

    speakers : how many there are, if that is known.
    model : an ONNX speaker model. Without one, the installed model is used, or else the built-in network.
    """
    if speakers is not None and not 1 <= speakers <= MOST_SPEAKERS:
        raise InputError(f"The number of speakers must be from 1 to {MOST_SPEAKERS}, not {speakers}.")
    model = model or installed_model()
    embedder = Embedder(model) if model else None
    if not isinstance(recording, Recording):
        recording = read_recording(recording, progress)
    speech = select_speech(recording, channel, progress=progress)
    if not speech.active.any():
        raise InputError(
            f"No speech was found in {recording.path.name}. Check the channel, and listen to it."
        )
    return find_turns(speech, speakers, embedder, progress)


def find_turns(
    speech: Speech, speakers: int | None, embedder: Embedder | None, progress: Progress = silent
) -> tuple[Segment, ...]:
    """Return the turns of speech that has active frames and is one stretch of its recording."""
    blocks = _window_blocks(speech)
    embeddings = np.vstack(
        map_items(lambda block: _embed(speech, block, embedder), blocks, "Telling voices apart", progress)
    )
    centres = speaker_centres(
        embeddings, speakers, _SAME_VOICE_BY_MODEL if embedder else _SAME_VOICE_BUILT_IN
    )
    middles = np.arange(len(embeddings)) * _HOP_FRAMES + _WINDOW_FRAMES / 2
    return turns_of(speech, label_frames(speech, middles, embeddings @ centres.T))


def seems_several_speakers(speech: Speech) -> bool:
    """Say whether a second person clearly speaks for some seconds. Long speech is judged on a sample."""
    if speech.speech_s < _LEAST_CHECKED_SPEECH_S:
        return False
    blocks = _window_blocks(speech)
    chosen = np.unique(np.linspace(0, len(blocks) - 1, _MOST_CHECKED_BLOCKS).round().astype(int))
    embeddings = np.vstack([_embed(speech, blocks[index], None) for index in chosen])
    labels = first_groups(embeddings, 2)
    fewest = np.bincount(labels, settled(labels), minlength=2).min()
    return bool(fewest and likeness(embeddings, labels)[0, 1] < _CLEARLY_OTHER_VOICE - _DOUBT / fewest)


def _window_blocks(speech: Speech) -> list[np.ndarray]:
    """Return the active frames' indices as (n_windows, window length) views, a few windows in each."""
    frames = np.flatnonzero(speech.active)
    windows = np.lib.stride_tricks.sliding_window_view(frames, min(_WINDOW_FRAMES, len(frames)))[
        ::_HOP_FRAMES
    ]
    return np.array_split(windows, -(-len(windows) // _BLOCK_WINDOWS))


def _embed(speech: Speech, windows: np.ndarray, embedder: Embedder | None) -> np.ndarray:
    if embedder:
        return np.array([embedder.embed_frames(speech.samples, frames) for frames in windows])
    frames = np.unique(windows)
    spoken = Speech(
        speech.samples.reshape(len(speech.active), -1)[frames].ravel(), np.ones(len(frames), bool)
    )
    bounds = np.searchsorted(frames, windows[:, [0, -1]]) + np.array([0, 1])
    return built_in_method("network").embed_windows(spoken, bounds)
