"""A read-only view of part of a file, through which a faulty header can be seen as it should have been."""

import io
from collections.abc import Iterator, Mapping
from typing import BinaryIO

SEARCH_BYTES = 1 << 20


class ByteRange(io.RawIOBase):
    """Bytes [start, start + size) of a file, with `patches` (offset in the range → bytes) laid over them.

    It has no name, so that decoders judge by content alone. The file itself is never written.
    """

    def __init__(self, file: BinaryIO, start: int, size: int, patches: Mapping[int, bytes] | None = None):
        self._file, self.start, self._patches = file, start, patches or {}
        self._position = 0
        self.size = size

    def cut(self, start: int, stop: int, patches: Mapping[int, bytes] | None = None) -> "ByteRange":
        return ByteRange(self._file, self.start + start, stop - start, patches)

    def at(self, offset: int, count: int) -> bytes:
        """Return up to `count` bytes from `offset`, without moving the position."""
        if not 0 <= offset < self.size:
            return b""
        self._file.seek(self.start + offset)
        data = self._file.read(min(count, self.size - offset))
        for place, patch in self._patches.items():
            first, stop = max(place, offset), min(place + len(patch), offset + len(data))
            if first < stop:
                data = data[: first - offset] + patch[first - place : stop - place] + data[stop - offset :]
        return data

    def find_all(self, needle: bytes) -> Iterator[int]:
        for offset in range(0, self.size, SEARCH_BYTES):
            data = self.at(offset, SEARCH_BYTES + len(needle) - 1)
            found = -1
            while (found := data.find(needle, found + 1)) >= 0:
                yield offset + found

    def read(self, size: int | None = -1) -> bytes:
        data = self.at(self._position, self.size if size is None or size < 0 else size)
        self._position += len(data)
        return data

    def readinto(self, buffer: bytearray) -> int:  # type: ignore[override]
        data = self.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        origin = {io.SEEK_SET: 0, io.SEEK_CUR: self._position, io.SEEK_END: self.size}[whence]
        self._position = min(max(0, origin + offset), 1 << 62)
        return self._position

    def tell(self) -> int:
        return self._position

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True
