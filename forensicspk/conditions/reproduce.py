"""Put speech through a channel: room, noise, filter, clipping and codec, in that order."""

from dataclasses import replace

import numpy as np
import scipy.fft

from forensicspk.audio.speech import HOP, RATE, Speech
from forensicspk.conditions.codecs import FFMPEG_NAMES, TELEPHONE_RATE, coding_rate, nearest_bit_rate, store
from forensicspk.conditions.condition import CLEAN_SNR_DB, LOWEST_HZ, Channel
from forensicspk.conditions.filters import amplitudes, band_gain_db, is_resampled, transform_size
from forensicspk.conditions.noises import looped, synthetic_noise
from forensicspk.conditions.rooms import FAR_M, room_response


def reproduce(
    speech: Speech, channel: Channel, rng: np.random.Generator, noise: np.ndarray | None = None
) -> Speech:
    """Return the speech as if recorded through the channel, with the same length, timing and `active`.

    noise : a clip at RATE to mix in, from a random place, instead of noise made from `channel.noise`.
    """
    if channel == Channel() or not speech.samples.any():
        return speech
    rate = min(TELEPHONE_RATE if is_resampled(channel) else RATE, speech.source_rate)
    coded_at = coding_rate(channel.codec) if channel.codec else RATE
    samples = _acoustic_path(speech, channel, min(rate, coded_at) / 2, rng, noise)
    if channel.clipped_share > 0:
        loudness = np.abs(samples.reshape(-1, HOP)[_counted(speech)])
        limit = np.float32(np.quantile(loudness, 1 - channel.clipped_share))
        samples = np.clip(samples, -limit, limit)

    if channel.codec is None:
        stored = speech.with_samples(store(samples, rate, None))
        return replace(stored, source_rate=rate)
    if rate < coded_at:
        samples = store(samples, rate, None)
    return replace(
        speech.with_samples(store(samples, coded_at, channel.codec)),
        codec=FFMPEG_NAMES[channel.codec.name],
        bit_rate=nearest_bit_rate(channel.codec),
        source_rate=min(rate, coded_at),
    )


def _acoustic_path(
    speech: Speech, channel: Channel, top_hz: float, rng: np.random.Generator, clip: np.ndarray | None
) -> np.ndarray:
    """Return the samples after the room, the noise and the filter. Nothing above top_hz will be kept."""
    length = len(speech.samples)
    room = room_response(channel.rt60_s, FAR_M, rng) if channel.rt60_s > 0 else None
    size = transform_size(length + (0 if room is None else len(room)))
    gains = amplitudes(band_gain_db(channel), size)
    spectrum = scipy.fft.rfft(speech.samples, size) * gains
    if room is not None:
        spectrum *= scipy.fft.rfft(room, size)

    if channel.snr_db < CLEAN_SNR_DB:
        noise = synthetic_noise(channel.noise, length, rng) if clip is None else looped(clip, length, rng)
        noise_spectrum = scipy.fft.rfft(noise, size) * gains
        band = slice(round(LOWEST_HZ * size / RATE), round(top_hz * size / RATE))
        speech_energy, noise_energy = (
            float(np.vdot(s[band], s[band]).real) for s in (spectrum, noise_spectrum)
        )
        if noise_energy > 0:
            ratio = speech_energy * _active_excess(speech) / noise_energy / 10 ** (channel.snr_db / 10)
            spectrum += noise_spectrum * np.float32(np.sqrt(ratio))
    return scipy.fft.irfft(spectrum, size)[:length]


def _counted(speech: Speech) -> np.ndarray:
    return speech.active if speech.active.any() else ~speech.active


def _active_excess(speech: Speech) -> float:
    """Return the power of the active frames over that of all frames."""
    frames = speech.samples.reshape(-1, HOP)
    energies = np.einsum("ij,ij->i", frames, frames)
    return float(energies[_counted(speech)].mean() / energies.mean())
