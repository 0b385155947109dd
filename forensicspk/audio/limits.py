"""The largest recordings that are read. All lie well above what casework brings."""

from forensicspk.errors import InputError

HOUR_S = 3600

MAX_HOURS = 12
MAX_CHANNEL_HOURS = 24
MAX_GAP_HOURS = 1
MAX_CHANNELS = 32
MIN_RATE, MAX_RATE = 2_000, 384_000


class Refusal(InputError):
    """Why a file is not read, as the rest of a sentence that starts with the file's name."""


class Unreadable(Refusal):
    """A refusal for what the file is, and not for its size."""


def longest_s(channels: int) -> float:
    return min(MAX_HOURS, MAX_CHANNEL_HOURS / max(1, channels)) * HOUR_S


def check_duration(duration_s: float, channels: int) -> None:
    if duration_s > longest_s(channels):
        raise Refusal(
            f"is longer than the limit of {MAX_HOURS} hours ({MAX_CHANNEL_HOURS} hours over all channels). "
            "Cut a working copy of the part that matters."
        )


def check_gaps(total_s: float) -> None:
    if total_s > MAX_GAP_HOURS * HOUR_S:
        raise Refusal(
            f"has gaps in its timestamps that pass the limit of {MAX_GAP_HOURS} hour in all. "
            "Export the sound to WAV, which closes the gaps, and use that copy."
        )


def check_rate(rate: int) -> None:
    if not MIN_RATE <= rate <= MAX_RATE:
        raise Refusal(
            f"states a sample rate of {rate:,} Hz, outside the limits of {MIN_RATE:,} to {MAX_RATE:,} Hz. "
            "Check that its header is sound, or resample a working copy."
        )


def check_channels(channels: int) -> None:
    if channels > MAX_CHANNELS:
        raise Refusal(
            f"has {channels:,} channels, above the limit of {MAX_CHANNELS}. "
            "Export the channel that matters, and use that copy."
        )
