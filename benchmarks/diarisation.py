"""Speaker separation: its error on two-speaker AMR calls and on meetings, and the several-speakers check."""

import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from scipy.optimize import linear_sum_assignment
from timing import SHARED, TEST_MODEL, rendered_trials

from forensicspk.audio.intake import read_recording
from forensicspk.audio.labels import read_labels
from forensicspk.audio.selection import select_speech, speech_from_samples
from forensicspk.audio.speech import FRAMES_PER_S, HOP, RATE, Segment, Speech
from forensicspk.conditions.condition import Channel, Codec
from forensicspk.conditions.reproduce import reproduce
from forensicspk.corpus.loading import load_entry
from forensicspk.corpus.manifest import read_manifest
from forensicspk.engine.diarisation import find_turns, seems_several_speakers
from forensicspk.models.embedder import Embedder

PHONE = Channel((300.0, 3400.0), codec=Codec("amr-nb", 7400), edge_order=6)
COLLAR_FRAMES = 25

Conversation = tuple[Speech, Sequence[Segment]]


def calls(corpus: Path, count: int, duration_s: float = 60, seed: int = 0) -> Iterator[Conversation]:
    """Yield calls between two speakers at one level, three in four of one sex, in turns of 1 to 10 s.

    Turns are cut anywhere, half follow without a gap, and the pauses inside one count as its speech.
    """
    entries, rng = read_manifest(corpus), np.random.default_rng(seed)
    for number in range(count):
        first = entries[rng.integers(len(entries))]
        others = [
            e for e in entries if e.speaker != first.speaker and (e.sex == first.sex) == (number % 4 > 0)
        ]
        voices = [load_entry(first), load_entry(others[rng.integers(len(others))])]
        parts: list[np.ndarray] = []
        turns: list[Segment] = []
        used, at_s = [0, 0], 0.0
        while at_s < duration_s:
            who = len(turns) % 2
            frames = used[who] + np.arange(round(FRAMES_PER_S * 10 ** rng.uniform(0, 1)))
            frames, used[who] = frames % len(voices[who].active), frames[-1] + 1
            spoken = np.flatnonzero(voices[who].active[frames])
            if len(spoken):
                turns.append(Segment(*(at_s + (spoken[[0, -1]] + [0, 1]) / FRAMES_PER_S), str(who)))
                gap = np.zeros(HOP * max(0, rng.integers(-60, 60)), np.float32)
                parts += [voices[who].samples.reshape(-1, HOP)[frames].ravel(), gap]
                at_s = sum(map(len, parts)) / RATE
        yield (
            speech_from_samples(reproduce(speech_from_samples(np.concatenate(parts)), PHONE, rng).samples),
            turns,
        )


def meetings() -> Iterator[Conversation]:
    for path in sorted((SHARED / "conversations").glob("*.flac")):
        yield select_speech(read_recording(path)), read_labels(path.with_suffix(".rttm"))


def error_frames(reference: Sequence[Segment], found: Sequence[Segment], n_frames: int) -> np.ndarray:
    """Return the missed, false, confused and total frames, without collars and overlapping speech."""
    truth, guess = _activity(reference, n_frames), _activity(found, n_frames)
    scored = truth.sum(0) <= 1
    for turn in reference:
        for edge in (round(turn.start_s * FRAMES_PER_S), round(turn.end_s * FRAMES_PER_S)):
            scored[max(0, edge - COLLAR_FRAMES) : edge + COLLAR_FRAMES] = False
    truth, guess = truth[:, scored], guess[:, scored]
    agreement = truth @ guess.T
    right = agreement[linear_sum_assignment(agreement, maximize=True)].sum()
    spoken, heard = truth.any(0), guess.any(0)
    return np.array([sum(spoken & ~heard), sum(heard & ~spoken), sum(spoken & heard) - right, sum(spoken)])


def _activity(turns: Sequence[Segment], n_frames: int) -> np.ndarray:
    labels = sorted({turn.label for turn in turns})
    activity = np.zeros((len(labels), n_frames), int)
    for turn in turns:
        start, stop = round(turn.start_s * FRAMES_PER_S), round(turn.end_s * FRAMES_PER_S)
        activity[labels.index(turn.label), start:stop] = 1
    return activity


def show_errors(title: str, conversations: Sequence[Conversation], embedder: Embedder | None) -> None:
    start = time.process_time()
    found = [find_turns(speech, None, embedder) for speech, _ in conversations]
    speed = sum(speech.duration_s for speech, _ in conversations) / (time.process_time() - start)
    pairs = list(zip(conversations, found, strict=True))
    *errors, total = sum(error_frames(truth, turns, len(speech.active)) for (speech, truth), turns in pairs)
    counted = sum(
        len({t.label for t in truth}) == len({t.label for t in turns}) for (_, truth), turns in pairs
    )
    missed, false, confused = 100 * np.array(errors) / total
    print(
        f"{title}, {embedder.name if embedder else 'built-in network'}: DER {missed + false + confused:.1f}% "
        f"(missed {missed:.1f}, false {false:.1f}, confused {confused:.1f}); speakers counted rightly in "
        f"{counted} of {len(pairs)}; {speed:.0f} times real time per core",
        flush=True,
    )


def main() -> None:
    corpus = SHARED / "speech" / "trials" / "manifest.csv"
    sets = {"Calls": list(calls(corpus, 40)), "Meetings": list(meetings())}
    for title, conversations in sets.items():
        for embedder in (Embedder(TEST_MODEL), None):
            show_errors(title, conversations, embedder)
        caught = sum(seems_several_speakers(speech) for speech, _ in conversations)
        print(f"{title} taken for several speakers: {caught} of {len(conversations)}")
    yardstick = [path for path in sorted(rendered_trials().glob("*.csv")) if path.with_suffix("").is_dir()]
    for manifest in (corpus, *yardstick):
        verdicts = [seems_several_speakers(load_entry(entry)) for entry in read_manifest(manifest)]
        print(
            f"One speaker taken for several, {manifest.stem}: {sum(verdicts)} of {len(verdicts)}", flush=True
        )


if __name__ == "__main__":
    main()
