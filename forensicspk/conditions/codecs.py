"""Round trips through real codecs, in memory."""

import io
from typing import Any

import numpy as np
import soxr

from forensicspk.audio.speech import RATE, Speech
from forensicspk.conditions.condition import Codec, CodecName

TELEPHONE_RATE = 8000
TELEPHONE_CODECS: tuple[CodecName, ...] = ("amr-nb", "gsm", "g711")

FFMPEG_NAMES: dict[CodecName, str] = {
    "amr-nb": "amr_nb",
    "gsm": "gsm",
    "g711": "pcm_mulaw",
    "opus": "opus",
    "mp3": "mp3",
    "aac": "aac",
}

_OUR_NAMES: dict[str, CodecName] = {theirs: ours for ours, theirs in FFMPEG_NAMES.items()} | {
    "gsm_ms": "gsm",
    "pcm_alaw": "g711",
}

# What each encoder offers for one channel at the rate that it is run at.
BIT_RATES: dict[CodecName, tuple[int, ...]] = {
    "amr-nb": (4750, 5150, 5900, 6700, 7400, 7950, 10_200, 12_200),
    "gsm": (13_000,),
    "g711": (64_000,),
    "opus": tuple(range(6000, 64_001, 1000)),
    "mp3": tuple(range(8000, 64_001, 8000)),
    "aac": tuple(range(8000, 48_001, 4000)),
}

# The encoder, the decoder, and the samples of delay that the pair leaves.
_LIBRARIES: dict[CodecName, tuple[str, str, int]] = {
    "amr-nb": ("libopencore_amrnb", "libopencore_amrnb", 40),
    "g711": ("pcm_mulaw", "pcm_mulaw", 0),
    "opus": ("libopus", "opus", 0),
    "mp3": ("libmp3lame", "mp3float", 1105),
    "aac": ("aac", "aac", 1024),
}
_PEAK = 0.7
_FULL_SCALE = 32_767


def stated_codec(speech: Speech) -> Codec | None:
    """Return the codec that the file names, if it is one that can be reproduced."""
    name = _OUR_NAMES.get(speech.codec)
    if name is None:
        return None
    codec = Codec(name, speech.bit_rate or BIT_RATES[name][-1])
    return Codec(name, nearest_bit_rate(codec)) if name in TELEPHONE_CODECS else codec


def coding_rate(codec: Codec) -> int:
    return TELEPHONE_RATE if codec.name in TELEPHONE_CODECS else RATE


def nearest_bit_rate(codec: Codec) -> int:
    return min(BIT_RATES[codec.name], key=lambda offered: abs(offered - codec.bit_rate))


def store(samples: np.ndarray, rate: int, codec: Codec | None) -> np.ndarray:
    """Return the samples as read back from a 16-bit file at `rate`, with the same length and alignment."""
    stored = soxr.resample(samples, RATE, rate) if rate != RATE else samples
    peak = float(np.abs(stored).max(initial=0))
    if peak == 0:
        return samples
    stored = np.rint(stored * np.float32(_PEAK * _FULL_SCALE / peak))
    if codec is not None:
        pcm = stored.astype(np.int16)
        stored, rate = (_through_gsm(pcm), rate) if codec.name == "gsm" else _through_ffmpeg(pcm, rate, codec)
    decoded = soxr.resample(stored, rate, RATE) if rate != RATE else stored
    return np.pad(decoded[: len(samples)], (0, max(0, len(samples) - len(decoded))))


def _through_gsm(pcm: np.ndarray) -> np.ndarray:
    import soundfile

    buffer = io.BytesIO()
    soundfile.write(buffer, pcm, TELEPHONE_RATE, "GSM610", format="WAV")
    buffer.seek(0)
    return soundfile.read(buffer, dtype="float32")[0]


def _through_ffmpeg(pcm: np.ndarray, rate: int, codec: Codec) -> tuple[np.ndarray, int]:
    import av

    encoder_name, decoder_name, delay = _LIBRARIES[codec.name]
    encoder: Any = av.CodecContext.create(encoder_name, "w")
    decoder: Any = av.CodecContext.create(decoder_name, "r")
    for context in (encoder, decoder):
        context.sample_rate, context.layout, context.thread_count = rate, "mono", 1
    encoder.format, encoder.bit_rate = encoder.codec.audio_formats[0], nearest_bit_rate(codec)
    encoder.open()
    decoder.extradata = encoder.extradata

    # The padding pushes the last real samples through the codec's delay.
    frame = av.AudioFrame.from_ndarray(np.pad(pcm, (0, rate // 10))[None], format="s16", layout="mono")
    frame.sample_rate, frame.pts = rate, 0
    packets = [*encoder.encode(frame), *encoder.encode(None)]
    frames = [out for packet in packets for out in decoder.decode(av.Packet(bytes(packet)))]
    queue = av.AudioFifo()
    for out in frames:
        out.pts = None
        queue.write(out)
    decoded: Any = queue.read()
    return decoded.to_ndarray()[0, delay:].astype(np.float32), decoded.sample_rate
