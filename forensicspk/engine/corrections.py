"""The analyst's corrections to a measured condition, read from text."""

from collections.abc import Callable, Mapping
from typing import Any

import msgspec

from forensicspk.conditions.condition import Codec, Corrections, Noise
from forensicspk.errors import InputError


def parse_corrections(given: Mapping[str, str]) -> Corrections:
    values = {}
    for name, text in given.items():
        if name.casefold() not in _FIELDS:
            raise InputError(f"“{name}” cannot be corrected. Choose from {', '.join(_FIELDS)}.")
        field, parse, example = _FIELDS[name.casefold()]
        try:
            values[field] = parse(text.casefold())
        except (ValueError, msgspec.ValidationError) as error:
            raise InputError(f"Cannot read “{name}={text}”. Write it as {name}={example}.") from error
    return Corrections(**values)


def _span(text: str) -> tuple[float, float]:
    low, high = text.split("-")
    return float(low), float(high)


def _spans(text: str) -> tuple[tuple[float, float], ...]:
    return () if text == "none" else tuple(_span(part) for part in text.split(","))


def _noise(text: str) -> Noise:
    return msgspec.convert({"kind": text}, Noise)


def _codec(text: str) -> Codec | str:
    if text == "none":
        return text
    name, bit_rate = text.split(":")
    return msgspec.convert({"name": name, "bit_rate": int(bit_rate)}, Codec)


_FIELDS: dict[str, tuple[str, Callable[[str], Any], str]] = {
    "band": ("band_hz", _span, "300-3400, in Hz"),
    "notch": ("notches_hz", _spans, "950-1100, in Hz, or none"),
    "snr": ("snr_db", float, "10, in dB"),
    "noise": ("noise", _noise, "steady or babble"),
    "rt60": ("rt60_s", float, "0.5, in seconds"),
    "clipped": ("clipped_share", float, "0.02, as a share of the samples"),
    "codec": ("codec", _codec, "amr-nb:7400 (or gsm, g711, opus, mp3, aac, in bit/s), or none"),
}
