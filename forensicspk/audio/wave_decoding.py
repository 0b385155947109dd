"""Decode the WAV family and AU with libsndfile: it is quicker than FFmpeg, which also distorts G.721."""

from collections.abc import Callable

import numpy as np
import soundfile

from forensicspk.audio import limits
from forensicspk.audio.byte_range import ByteRange
from forensicspk.audio.track import Track, TrackFacts

BLOCK_SAMPLES = 1 << 19
MAX_RIFF_BYTES = 1 << 32

# A file's first bytes → FFmpeg's name for the format, and the byte order.
FORMATS = {
    b"RIFF": ("wav", "le"),
    b"RIFX": ("wav", "be"),
    b"RF64": ("wav", "le"),
    b"riff": ("w64", "le"),
    b".snd": ("au", "be"),
}

# libsndfile's subtype → FFmpeg's name for the codec, and its bits per sample.
CODECS = {
    "PCM_U8": ("pcm_u8", 8),
    "PCM_16": ("pcm_s16{}", 16),
    "PCM_24": ("pcm_s24{}", 24),
    "PCM_32": ("pcm_s32{}", 32),
    "FLOAT": ("pcm_f32{}", 32),
    "DOUBLE": ("pcm_f64{}", 64),
    "ULAW": ("pcm_mulaw", 8),
    "ALAW": ("pcm_alaw", 8),
    "IMA_ADPCM": ("adpcm_ima_wav", 4),
    "MS_ADPCM": ("adpcm_ms", 4),
    "GSM610": ("gsm_ms", 1.625),
    "G721_32": ("adpcm_g726", 4),
    "G723_24": ("adpcm_g726", 3),
    "G723_40": ("adpcm_g726", 5),
    "NMS_ADPCM_16": ("adpcm_nms", 2),
    "NMS_ADPCM_24": ("adpcm_nms", 3),
    "NMS_ADPCM_32": ("adpcm_nms", 4),
}


def decode_wave(data: ByteRange, tracks: list[Track], report: Callable[[int], None]) -> str | None:
    """Append the sound to the first track and return the format's name, or None if it is one for FFmpeg."""
    magic = data.at(0, 4)
    if magic not in FORMATS or (magic == b"RIFF" and data.size >= MAX_RIFF_BYTES):
        return None
    format_name, order = FORMATS[magic]
    try:
        file = soundfile.SoundFile(data)
    except soundfile.LibsndfileError:
        return None
    with file:
        if file.subtype not in CODECS:
            return None
        rate, channels = file.samplerate, file.channels
        limits.check_rate(rate)
        limits.check_channels(channels)
        limits.check_duration(file.frames / rate + (tracks[0].duration_s if tracks else 0), channels)
        if not tracks:
            codec, bits = CODECS[file.subtype]
            names = ("left", "right") if channels == 2 else ("",) * channels
            tracks.append(Track(TrackFacts(codec.format(order), names, round(bits * rate * channels))))
        # Plain 16-bit sound is fetched in one read; any conversion goes through a small buffer.
        kind, scale = ("int16", 2.0**-15) if file.subtype == "PCM_16" else ("float32", 1.0)
        while len(block := file.read(BLOCK_SAMPLES // channels, kind, always_2d=True)):
            with np.errstate(invalid="ignore"):
                tracks[0].add(np.multiply(block, scale, dtype=np.float32), rate)
            report(data.tell())
    return format_name
