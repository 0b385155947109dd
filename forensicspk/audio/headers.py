"""Check the length that a WAV, RF64, Wave64, AIFF, CAF or AU header states against what follows it.

Recorders write that length last, so one that stops abruptly leaves zero or an old value there,
and decoders that trust it drop the rest without a word.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Literal

from forensicspk.audio.byte_range import ByteRange
from forensicspk.audio.recording import Finding

MAX_CHUNKS = 10_000
MAX_TAG_BYTES = 1 << 16
# Some writers pad a file to a whole sector.
MAX_PADDING_BYTES = 4096
ID3V1_BYTES = 128
TAG_CHUNK = re.compile(rb"LIST|list|id3 |ID3 |cue |bext|iXML|_PMX|ANNO|NAME|COMT|MARK|info|TAG")


@dataclass(frozen=True)
class Layout:
    """How a format lays out its chunks. `overhead` is how much of a chunk's own header its size counts."""

    first_chunk: int
    sound_id: bytes
    order: Literal["little", "big"]
    id_bytes: int = 4
    size_bytes: int = 4
    alignment: int = 2
    overhead: int = 0


RIFF = Layout(12, b"data", "little")
LAYOUTS = {
    rb"(RIFF|RF64|BW64)....WAVE": RIFF,
    rb"RIFX....WAVE": Layout(12, b"data", "big"),
    rb"riff.{20}wave": Layout(40, b"data", "little", id_bytes=16, size_bytes=8, alignment=8, overhead=24),
    rb"FORM....AIF[FC]": Layout(12, b"SSND", "big"),
    rb"caff": Layout(8, b"data", "big", size_bytes=8, alignment=1),
    rb"\.snd": Layout(0, b"", "big", alignment=1),
}


@dataclass(frozen=True)
class SoundChunk:
    """Where the sound starts, how many bytes the header gives it, and where the header says so."""

    start: int
    stated: int
    size_at: int
    size_bytes: int


def layout_at(data: ByteRange, offset: int = 0) -> Layout | None:
    head = data.at(offset, 32)
    return next((layout for magic, layout in LAYOUTS.items() if re.match(magic, head, re.DOTALL)), None)


def first_file(data: ByteRange, layout: Layout) -> tuple[ByteRange, Finding | None]:
    """Return the file that `data` starts with, its length corrected, and the fault if there was one."""
    sound = _sound_chunk(data, layout)
    if sound is None or sound.start > data.size:
        return data, None
    end = sound.start + sound.stated
    unknown = sound.stated + layout.overhead >= 256**sound.size_bytes - 1
    if unknown and layout.alignment == 1:  # CAF and AU allow "until the end of the file".
        return data, None
    if end > data.size and not unknown:
        message = (
            f"The file ends early: it holds {(data.size - sound.start) / sound.stated:.0%} of the sound "
            "that its header states. What remains was read."
        )
        return _with_length(data, layout, sound, data.size), Finding("truncated", message)
    if not unknown and (stop := _end_of_tags(data, layout, end)) is not None:
        return data.cut(0, stop), None
    stated = "does not give the length" if unknown or not sound.stated else "understates the length"
    message = f"The header {stated} of the sound, as when a recorder stops abruptly. All of it was read."
    return _with_length(data, layout, sound, _start_of_tags(data, layout, sound)), Finding("header", message)


def _chunks(data: ByteRange, layout: Layout, offset: int) -> Iterator[tuple[bytes, int, int]]:
    """Yield the name, the start and the stated size of each chunk's contents."""
    header_bytes = layout.id_bytes + layout.size_bytes
    while len(header := data.at(offset, header_bytes)) == header_bytes:
        size = max(0, int.from_bytes(header[layout.id_bytes :], layout.order) - layout.overhead)
        yield header[:4], offset + header_bytes, size
        offset += header_bytes + size + -size % layout.alignment


def _sound_chunk(data: ByteRange, layout: Layout) -> SoundChunk | None:
    if not layout.sound_id:
        return SoundChunk(int.from_bytes(data.at(4, 4)), int.from_bytes(data.at(8, 4)), 8, 4)
    for name, start, size in islice(_chunks(data, layout, layout.first_chunk), MAX_CHUNKS):
        if name == layout.sound_id:
            if data.at(12, 4) == b"ds64":
                return SoundChunk(start, int.from_bytes(data.at(28, 8), "little"), 28, 8)
            return SoundChunk(start, size, start - layout.size_bytes, layout.size_bytes)
    return None


def _end_of_tags(data: ByteRange, layout: Layout, offset: int) -> int | None:
    """Return where the file ends, if only tags and padding lie between `offset` and that end."""
    for start in dict.fromkeys([offset + -offset % layout.alignment, offset]):  # Not all writers align.
        for name, contents, size in islice(_chunks(data, layout, start), MAX_CHUNKS):
            if layout_at(data, start):
                return start
            if not re.fullmatch(rb"\w[\w .]{3}", name) or contents + size > data.size:
                break
            start = contents + size + -size % layout.alignment
        left, rest = data.size - start, data.at(start, MAX_PADDING_BYTES)
        padding = left < 16 or (left <= MAX_PADDING_BYTES and not any(rest))
        if padding or rest.startswith(b"ID3") or (rest.startswith(b"TAG") and left == ID3V1_BYTES):
            return data.size
    return None


def _start_of_tags(data: ByteRange, layout: Layout, sound: SoundChunk) -> int:
    """Return where sound of unknown length ends: at the tags that close the file, if there are any."""
    tail = max(sound.start, data.size - MAX_TAG_BYTES)
    places = (tail + match.start() for match in TAG_CHUNK.finditer(data.at(tail, MAX_TAG_BYTES)))
    return next((p for p in islice(places, 100) if _end_of_tags(data, layout, p) == data.size), data.size)


def _with_length(data: ByteRange, layout: Layout, sound: SoundChunk, end: int) -> ByteRange:
    size = min(max(0, end - sound.start) + layout.overhead, 256**sound.size_bytes - 1)
    patches = {sound.size_at: size.to_bytes(sound.size_bytes, layout.order)}
    if data.at(0, 4) == b"FORM":  # FFmpeg trusts an AIFF file's overall size too.
        patches[4] = min(end - 8, 2**32 - 1).to_bytes(4)
    return data.cut(0, end, patches)
