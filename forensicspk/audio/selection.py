"""From a recording and the analyst's selection to the `Speech` that methods work on."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from forensicspk.audio.detection import detect_speech
from forensicspk.audio.levels import BLOCK_FRAMES, frame_blocks
from forensicspk.audio.recording import Recording
from forensicspk.audio.speech import FRAMES_PER_S, HOP, RATE, Segment, Speech, levelled
from forensicspk.errors import InputError
from forensicspk.progress import Progress, silent

# A segment that ends late is cut short. One that starts later than this was made for another recording.
LATE_START_S = 0.5

FAINT_SAMPLE = 2 / 32_768
STRAY_ZEROS = 4


def speech_from_samples(
    samples: np.ndarray,
    codec: str = "pcm_f32le",
    bit_rate: int | None = None,
    source_rate: int = RATE,
    progress: Progress = silent,
) -> Speech:
    """Return samples at RATE as whole frames, with their speech detected and at the standard level."""
    whole = samples[: len(samples) // HOP * HOP]
    active = detect_speech(whole, progress)
    return Speech(levelled(whole, active), active, codec, bit_rate, source_rate)


def select_speech(
    recording: Recording,
    channel: int | None = None,
    segments: Sequence[Segment] = (),
    phones: Sequence[Segment] = (),
    progress: Progress = silent,
) -> Speech:
    """Return one channel's segments, or all of it after any leading digital silence, as speech.

    phones : on the recording's timeline.
    """
    source = recording.source(channel)
    if segments:
        ranges = _checked_ranges(segments, len(source.samples) // HOP, recording)
        parts = [source.samples[start * HOP : stop * HOP] for start, stop in ranges]
        samples = parts[0] if len(parts) == 1 else np.concatenate(parts)
    else:
        onset = _end_of_padding(source.samples)
        samples = source.samples[onset:]
        ranges = [(onset // HOP, onset // HOP + len(samples) // HOP)]
    speech = speech_from_samples(samples, source.codec, source.bit_rate, source.sample_rate, progress)
    is_whole = not segments and ranges[0][0] == 0
    spans = () if is_whole else tuple(Segment(a / FRAMES_PER_S, b / FRAMES_PER_S) for a, b in ranges)
    return replace(speech, spans=spans, phones=_phones_within(phones, ranges))


def _end_of_padding(samples: np.ndarray) -> int:
    """Return where leading digital silence ends. Frames counted from there are the same after any padding."""
    blocks = enumerate(frame_blocks(samples))
    onset = next((i * BLOCK_FRAMES * HOP + int(np.argmax(b != 0)) for i, b in blocks if b.any()), 0)
    # A quiet opening rounds to zeros at a low gain, and that must not move the frames.
    fades_in = np.abs(samples[onset : onset + HOP]).max(initial=0) <= FAINT_SAMPLE
    if fades_in or onset % HOP < STRAY_ZEROS or onset + HOP > len(samples):
        return onset - onset % HOP
    return onset


def _checked_ranges(
    segments: Sequence[Segment], n_frames: int, recording: Recording
) -> list[tuple[int, int]]:
    ranges = _frame_ranges(segments, n_frames)
    if not ranges or any(segment.start_s > recording.duration_s + LATE_START_S for segment in segments):
        problem = "run on past the end of" if ranges else "select nothing from"
        raise InputError(
            f"The segments {problem} {recording.path.name}, which lasts "
            f"{recording.duration_s:.2f} s. Check that they belong to this recording and are in seconds."
        )
    return ranges


def _frame_ranges(segments: Sequence[Segment], n_frames: int) -> list[tuple[int, int]]:
    """Return the frames that the segments cover, in order, each frame once."""
    ranges: list[tuple[int, int]] = []
    for segment in sorted(segments, key=lambda s: s.start_s):
        start, stop = (round(min(t * FRAMES_PER_S, n_frames)) for t in (segment.start_s, segment.end_s))
        if ranges and start <= ranges[-1][1]:
            ranges[-1] = (ranges[-1][0], max(stop, ranges[-1][1]))
        elif start < stop:
            ranges.append((start, stop))
    return ranges


def _phones_within(phones: Sequence[Segment], ranges: Sequence[tuple[int, int]]) -> tuple[Segment, ...]:
    """Return the phones whose middle is selected, on the time axis of the joined ranges."""
    starts_s, ends_s = np.array(ranges).T / FRAMES_PER_S
    shifts_s = np.cumsum(ends_s - starts_s) - ends_s
    kept = []
    for phone in phones:
        middle_s = (phone.start_s + phone.end_s) / 2
        index = int(np.searchsorted(starts_s, middle_s, "right")) - 1
        if index >= 0 and middle_s < ends_s[index]:
            start_s = max(0.0, float(max(phone.start_s, starts_s[index]) + shifts_s[index]))
            end_s = float(min(phone.end_s, ends_s[index]) + shifts_s[index])
            if start_s < end_s:
                kept.append(Segment(start_s, end_s, phone.label))
    return tuple(kept)
