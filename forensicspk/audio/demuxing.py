"""Open a container with FFmpeg, and walk its packets of sound."""

import contextlib
from collections.abc import Iterator, Sequence

import av
from av.container import InputContainer

from forensicspk.audio import limits
from forensicspk.audio.byte_range import ByteRange
from forensicspk.audio.container_faults import FORMATS, stated_duration_s, why_unreadable
from forensicspk.audio.limits import Unreadable

SURVEY_PACKETS = 100_000


def open_container(data: ByteRange) -> InputContainer:
    # The list keeps out playlists, which would open other files and addresses.
    options = {"format_whitelist": ",".join(FORMATS)}
    data.seek(0)
    try:
        return av.open(data, "r", container_options=options, metadata_errors="replace")
    except av.FFmpegError as error:
        raise Unreadable(why_unreadable(data)) from error


def sound_streams(container: InputContainer) -> list[av.AudioStream]:
    if not container.streams.audio:
        raise Unreadable("has no sound track. Ask for a copy that includes the sound.")
    streams = [stream for stream in container.streams.audio if stream.codec_context is not None]
    if not streams:
        raise Unreadable(
            "uses a codec that cannot be decoded. Export it to WAV with the recorder's software."
        )
    return streams


def packets(container: InputContainer, streams: Sequence[av.AudioStream]) -> Iterator[av.Packet]:
    """Yield the packets as far as the file can be followed. An early end shows in the length."""
    # PyAV raises IndexError at a stream that the header did not announce.
    with contextlib.suppress(av.FFmpegError, IndexError):
        yield from (packet for packet in container.demux(streams) if packet.size)


def check_total_duration(parts: Sequence[ByteRange], channels: int) -> None:
    """Add up the packets' durations without decoding them, and refuse a recording that is too long."""
    total_s, count, passed = 0.0, 0, 0
    size = sum(part.size for part in parts)
    for part in parts:
        with contextlib.suppress(Unreadable), open_container(part.cut(0, part.size)) as container:
            stream = sound_streams(container)[0]
            tick_s = float(stream.time_base or 0)
            for packet in packets(container, [stream]):
                total_s += (packet.duration or 0) * tick_s
                limits.check_duration(total_s, channels)
                count += 1
                if count == SURVEY_PACKETS:
                    # Counting on would be slow, and this many show how densely the file is packed.
                    forecast_s = total_s * size / max(1, passed + (packet.pos or part.size))
                    stated_s = stated_duration_s(container, stream, part) or forecast_s / 1.5
                    limits.check_duration(min(forecast_s, max(stated_s, total_s)), channels)
        passed += part.size
