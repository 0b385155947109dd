"""Make recordings in many formats from the demo's synthetic voices."""

import io
from fractions import Fraction
from functools import cache

import av
import numpy as np
import soundfile
import soxr

from forensicspk.audio.intake import read_recording
from forensicspk.paths import RESOURCES


@cache
def _demo(name):
    return soundfile.read(RESOURCES / "demo" / f"{name}.flac", dtype="float32")[0]


def voice(seconds=4, rate=16_000, name="interview"):
    return soxr.resample(_demo(name)[8000 : 8000 + round(seconds * 16_000)], 16_000, rate)


def other_voice(seconds=4):
    return voice(seconds, name="other-speaker")


def by_libsndfile(sound, rate=16_000, format="WAV", subtype="PCM_16", endian="FILE"):
    buffer = io.BytesIO()
    soundfile.write(buffer, sound, rate, subtype, endian, format)
    return buffer.getvalue()


def by_ffmpeg(sound, rate, format, codec, layout="mono", retime=None, **settings):
    """`retime` maps a packet's time in seconds to a new one, or to None to drop the packet."""
    buffer = io.BytesIO()
    with av.open(buffer, "w", format=format) as container:
        stream = container.add_stream(codec, rate, layout=layout, **settings)
        frame = av.AudioFrame.from_ndarray(
            np.ascontiguousarray(sound, np.float32).reshape(1, -1), "flt", layout
        )
        frame.sample_rate, frame.pts, frame.time_base = rate, 0, Fraction(1, rate)
        for packet in stream.encode(frame) + stream.encode(None):
            if retime and packet.pts is not None:
                if (time_s := retime(float(packet.pts * packet.time_base))) is None:
                    continue
                packet.pts = packet.dts = round(time_s / packet.time_base)
            container.mux(packet)
    return buffer.getvalue()


def read(folder, data, name="exhibit", **options):
    (folder / name).write_bytes(data)
    return read_recording(folder / name, **options)


def kinds(recording):
    return sorted({finding.kind for finding in recording.findings})


def likeness(samples, reference):
    """Return the highest correlation of the two at any delay."""
    size = len(samples) + len(reference)
    products = np.fft.irfft(np.fft.rfft(samples, size) * np.fft.rfft(reference, size).conj(), size)
    return products.max() / np.linalg.norm(samples) / np.linalg.norm(reference)
