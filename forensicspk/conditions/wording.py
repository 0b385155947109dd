"""Conditions in plain words."""

from forensicspk.conditions.condition import FULL_BAND_HZ, Channel, Codec, CodecName, Condition, Noise
from forensicspk.masks.edges import WALL_ORDER

CODEC_TITLES: dict[CodecName, str] = {
    "amr-nb": "AMR",
    "gsm": "GSM",
    "g711": "G.711",
    "opus": "Opus",
    "mp3": "MP3",
    "aac": "AAC",
}
_CODEC_USES: dict[CodecName, str] = {
    "amr-nb": "a mobile telephone codec",
    "gsm": "a mobile telephone codec",
    "g711": "the landline telephone codec",
    "opus": "a codec of voice notes and internet calls",
    "mp3": "a codec of recorders and music players",
    "aac": "a codec of recorders and video",
}
_ONE_BIT_RATE = ("gsm", "g711")
# Above this, noise is too faint to measure well or to matter.
_QUIET_SNR_DB = 30


def describe(condition: Condition) -> str:
    """Return one short line, such as “21.4 s speech · 300–3400 Hz · 9 dB SNR · AMR 7.4”."""
    return f"{condition.speech_s:.1f} s speech · {describe_channel(condition.channel)}"


def describe_channel(channel: Channel) -> str:
    parts = ["full band" if channel.band_hz == FULL_BAND_HZ else _span(channel.band_hz)]
    parts += [f"gap at {_span(notch)}" for notch in channel.notches_hz]
    if channel.snr_db < _QUIET_SNR_DB:
        parts.append(
            f"{_signed(channel.snr_db)} dB SNR" + (" in babble" if channel.noise.kind == "babble" else "")
        )
    else:
        parts.append("quiet")
    if channel.rt60_s > 0:
        parts.append(f"{channel.rt60_s:.1f} s reverberation")
    if channel.clipped_share > 0:
        parts.append(f"{_percent(channel.clipped_share)} clipped")
    if codec := channel.codec:
        parts.append(
            CODEC_TITLES[codec.name] + ("" if codec.name in _ONE_BIT_RATE else f" {_kilobits(codec)}")
        )
    return " · ".join(parts)


def explain(condition: Condition) -> tuple[tuple[str, str], ...]:
    """Return a label and a plain statement for each part of the condition."""
    channel, codec = condition.channel, condition.channel.codec
    room = f"A distant microphone in a room whose echo takes about {channel.rt60_s:.1f} s to die away"
    clipping = f"About {_percent(channel.clipped_share)} of the speech is flattened, by overload or a limiter"
    return (
        ("Net speech", f"{condition.speech_s:.1f} s, without the pauses"),
        ("Frequencies", _band_words(channel)),
        ("Noise", _noise_words(channel)),
        ("Reverberation", room if channel.rt60_s > 0 else "Little or none"),
        ("Clipping", clipping if channel.clipped_share > 0 else "None found"),
        (
            "Compression",
            f"{CODEC_TITLES[codec.name]} at {_kilobits(codec)} kbit/s, {_CODEC_USES[codec.name]}"
            if codec
            else "None found",
        ),
    )


def _band_words(channel: Channel) -> str:
    low_hz, high_hz = channel.band_hz
    if channel.band_hz == FULL_BAND_HZ:
        words = f"The whole speech band, up to {high_hz:.0f} Hz"
    elif 180 <= low_hz <= 450 and 3100 <= high_hz <= 4000:
        words = f"{_span(channel.band_hz)}, the band of a telephone call"
    elif high_hz < FULL_BAND_HZ[1] and channel.edge_order >= WALL_ORDER:
        words = f"{_span(channel.band_hz)}, with nothing at all above"
    else:
        words = f"{_span(channel.band_hz)}; the rest is filtered out"
    return words + "".join(f"; {_span(notch)} is missing" for notch in channel.notches_hz)


def _noise_words(channel: Channel) -> str:
    if channel.snr_db >= _QUIET_SNR_DB:
        return "Little or none"
    gap_db = round(channel.snr_db)
    level = (
        f"{abs(gap_db)} dB {'below' if gap_db > 0 else 'above'} the speech"
        if gap_db
        else "as loud as the speech"
    )
    return f"{_noise_name(channel.noise)}, {level}"


def _noise_name(noise: Noise) -> str:
    if noise.kind == "babble":
        return "Other voices"
    if noise.tilt_db_per_octave < -4.5:
        return "A low-pitched noise"
    return "A hiss" if noise.tilt_db_per_octave > -1.5 else "A broad noise"


def _span(band_hz: tuple[float, float]) -> str:
    return f"{band_hz[0]:.0f}–{band_hz[1]:.0f} Hz"


def _signed(value: float) -> str:
    return str(round(value)).replace("-", "−")


def _percent(share: float) -> str:
    return f"{100 * share:.{0 if share >= 0.0995 else 1}f}%"


def _kilobits(codec: Codec) -> str:
    return f"{codec.bit_rate / 1000:.3g}"
