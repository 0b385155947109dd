"""Decode a file, or the several files that it is joined from, into tracks."""

import math
from dataclasses import dataclass, field
from functools import partial

from forensicspk.audio import limits
from forensicspk.audio.byte_range import ByteRange
from forensicspk.audio.joins import split_joined
from forensicspk.audio.limits import Refusal, Unreadable
from forensicspk.audio.recording import Finding
from forensicspk.audio.track import Track
from forensicspk.audio.wave_decoding import decode_wave
from forensicspk.progress import Progress

# Shorter files are never surveyed.
FORECAST_AFTER_S = 60


@dataclass
class Decoded:
    """The tracks, all of one length, the faults of the file around them, and FFmpeg's name for its format."""

    tracks: list[Track] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    format_name: str = ""

    @property
    def duration_s(self) -> float:
        return max((track.duration_s for track in self.tracks), default=0.0)


def decode(data: ByteRange, progress: Progress, enough_s: float = math.inf) -> Decoded:
    """Decode all the file, or stop soon after `enough_s`."""
    parts, findings = split_joined(data)
    decoded = Decoded(findings=findings)
    pace = _Pace(parts, decoded, progress, enough_s)
    for index, part in enumerate(parts):
        start_s = decoded.duration_s
        if index:
            message = "Another file is joined on here. Both were read; check that they belong together."
            decoded.findings.append(Finding("join", message, start_s, start_s))
        try:
            format_name = _decode_part(part, decoded.tracks, pace)
        except _Enough:
            break
        except Unreadable:
            if not index:
                raise
            message = "The file that is joined on here could not be read."
            decoded.findings[-1] = Finding("damage", message, start_s, start_s)
            continue
        decoded.format_name = decoded.format_name or format_name
    decoded.tracks = [track for track in decoded.tracks if track.channels]
    if not decoded.tracks:
        raise Refusal("holds no sound that can be decoded. Copy it again from its source.")
    duration_s = decoded.duration_s
    for track in decoded.tracks:
        track.finish(duration_s)
    return decoded


class _Enough(Exception):
    """Stops the decoders."""


class _Pace:
    """Reports progress by the bytes read, and has a file surveyed once it looks set to pass the limit."""

    def __init__(self, parts: list[ByteRange], decoded: Decoded, progress: Progress, enough_s: float) -> None:
        self.parts, self.decoded, self.progress, self.enough_s = parts, decoded, progress, enough_s
        self.size = sum(part.size for part in parts)
        self.last = 0.0, 0
        self.surveyed = False

    def report(self, part: ByteRange, position: int) -> None:
        done = min(self.size, part.start + position)
        self.progress("Reading the recording", done // 1024, self.size // 1024)
        duration_s, channels = self.decoded.duration_s, self.decoded.tracks[0].all_channels
        if duration_s >= self.enough_s:
            raise _Enough
        earlier_s, earlier_done = self.last
        self.last = duration_s, done
        forecast_s = duration_s + (duration_s - earlier_s) * (self.size - done) / max(1, done - earlier_done)
        if not self.surveyed and duration_s > FORECAST_AFTER_S and forecast_s > limits.longest_s(channels):
            from forensicspk.audio.demuxing import check_total_duration

            self.surveyed = True
            check_total_duration(self.parts, channels)


def _decode_part(part: ByteRange, tracks: list[Track], pace: _Pace) -> str:
    report = partial(pace.report, part)
    if format_name := decode_wave(part, tracks, report):
        return format_name
    # Imported here because FFmpeg takes a tenth of a second to load, and WAV files need none of it.
    from forensicspk.audio.packet_decoding import decode_packets

    return decode_packets(part, tracks, report)
