"""Split a file that is several files joined end to end. Decoders stop at a join, or run over it unawares."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise

from forensicspk.audio import headers
from forensicspk.audio.byte_range import ByteRange
from forensicspk.audio.limits import Refusal
from forensicspk.audio.recording import Finding

MAX_PARTS = 2000
MAX_OGG_PAGE_BYTES = 65_307
OGG_FIRST_PAGE = b"OggS\x00\x02"

_ID3 = re.compile(rb"ID3[\x02-\x04]\x00.([\x00-\x7f]{4})", re.DOTALL)
_MPEG_FRAME = re.compile(rb"\xff[\xe0-\xff]")
# The first frame of most MP3 files is a silent one that states their length.
_MP3_LENGTH_FRAME = re.compile(rb"\xff[\xe2-\xfb]..(..)?\x00{7,32}(Xing|Info)\x00\x00\x00", re.DOTALL)
_SIGNATURES = (
    b"#!AMR\n",
    b"#!AMR-WB\n",
    b"NIST_1A\n",
    b"fLaC\x00\x00\x00\x22",
    b"fLaC\x80\x00\x00\x22",
    b"\x1aE\xdf\xa3",
)


def split_joined(data: ByteRange) -> tuple[list[ByteRange], list[Finding]]:
    """Return the files that `data` is made of, usually one, and the faults of their framing."""
    parts, findings = [], []
    for part, finding in islice(_parts(data), MAX_PARTS + 1):
        parts.append(part)
        findings += [finding] if finding else []
    if len(parts) > MAX_PARTS:
        raise Refusal(
            f"is more than {MAX_PARTS:,} files joined together. Export it to WAV, and use that copy."
        )
    return parts, findings


def states_mp3_length(data: ByteRange) -> bool:
    return bool(_MP3_LENGTH_FRAME.match(data.at(_after_id3(data, 0), 64)))


def _parts(data: ByteRange) -> Iterator[tuple[ByteRange, Finding | None]]:
    if headers.layout_at(data):
        while layout := headers.layout_at(data):
            part, finding = headers.first_file(data, layout)
            yield part, finding
            data = data.cut(part.size, data.size)
    else:
        for start, stop in pairwise(sorted({0, *islice(_starts(data), 2 * MAX_PARTS), data.size})):
            part = data.cut(start, stop)
            yield part, _ogg_fault(part) if part.at(0, 4) == b"OggS" else None


def _starts(data: ByteRange) -> Iterator[int]:
    """Yield the offsets where a file of the same kind as the first one begins."""
    head = data.at(0, 16)
    if head.startswith(OGG_FIRST_PAGE):
        # The first pages of a file's several tracks follow one another at once.
        for earlier, start in pairwise(data.find_all(OGG_FIRST_PAGE)):
            if start != earlier + _ogg_page_bytes(data.at(earlier, 282)):
                yield start
    elif signature := next((s for s in _SIGNATURES if head.startswith(s)), None):
        is_matroska = signature == _SIGNATURES[-1]
        for start in data.find_all(signature):
            if not is_matroska or re.search(b"webm|matroska", data.at(start, 64)):
                yield start
    elif _MPEG_FRAME.match(data.at(_after_id3(data, 0), 2)):
        yield from _mpeg_starts(data)


def _mpeg_starts(data: ByteRange) -> Iterator[int]:
    tagged = set()
    for start in islice(data.find_all(b"ID3"), 4 * MAX_PARTS):
        if (sound := _after_id3(data, start)) > start and _MPEG_FRAME.match(data.at(sound, 2)):
            if sound not in tagged:
                yield start
            tagged.add(sound)
    for word in (b"Xing", b"Info"):
        for place in islice(data.find_all(word), 4 * MAX_PARTS):
            near = max(0, place - 40)
            if (frame := _MP3_LENGTH_FRAME.search(data.at(near, 64))) and near + frame.start() not in tagged:
                yield near + frame.start()


def _after_id3(data: ByteRange, offset: int) -> int:
    """Return the offset past the tags at `offset`, of which taggers may leave more than one."""
    for _ in range(4):
        if tag := _ID3.match(data.at(offset, 10)):
            offset += 10 + sum(byte << shift for byte, shift in zip(tag[1], (21, 14, 7, 0), strict=True))
    return offset


def _ogg_page_bytes(page: bytes) -> int:
    lacing = page[26] if len(page) > 26 else 0
    return 27 + lacing + sum(page[27 : 27 + lacing])


def _ogg_fault(data: ByteRange) -> Finding | None:
    tail = data.at(max(0, data.size - MAX_OGG_PAGE_BYTES), MAX_OGG_PAGE_BYTES)
    last_page = tail[max(0, tail.rfind(b"OggS\x00")) :]
    if _ogg_page_bytes(last_page) > len(last_page):
        return Finding("truncated", "The file ends in the middle of a block of sound. What remains was read.")
    return None
