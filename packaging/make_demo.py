# /// script
# requires-python = ">=3.11"
# dependencies = ["av==18.1.0", "huggingface-hub", "numpy", "piper-tts>=1.3,<2", "soundfile", "soxr"]
# ///
"""Make the demo's recordings from synthetic voices: `uv run packaging/make_demo.py`."""

import os
from pathlib import Path

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import av
import numpy as np
import onnxruntime
import soundfile
import soxr
from huggingface_hub import hf_hub_download
from piper import PiperVoice

DEMO = Path(__file__).resolve().parents[1] / "resources" / "demo"
RATE, TELEPHONE_RATE = 16_000, 8_000
CALL_SNR_DB = 12
SEED = 0

INTERVIEW = (
    "I have worked at the warehouse for about six years now, mostly on the early shift. "
    "That Thursday I left home just after five, and took the usual bus to the harbor. "
    "We had two deliveries before lunch, one of garden furniture and one of machine parts. "
    "I checked the boxes against the list, signed for them, and put the papers in the office. "
    "In the afternoon the weather turned, so we moved everything under the roof. "
    "I do have a key to the side gate, but so do four or five other people. "
    "After work I bought some fish and vegetables, cooked dinner, and watched a movie. "
    "I don't remember making any calls that evening, and I was asleep by ten."
)
CALL = (
    "Hello, it's me. Listen carefully, because I can't talk for long. "
    "The blue van will be behind the old bakery at a quarter past nine. "
    "Bring the large bags, and leave your phone in the kitchen. "
    "If anybody asks, you were visiting your cousin all weekend. "
    "I'll ring again tomorrow morning, when things are quiet."
)
OTHER_SPEAKER = (
    "Thank you for calling the town library. We are open from nine until six on weekdays. "
    "Books may be returned at any hour, through the hatch beside the main door. "
    "The reading room is closed this month, while the windows are being repaired."
)


def speak(voice_name: str, text: str, rng: np.random.Generator) -> np.ndarray:
    """Return the text at RATE, with pauses of varied length between its sentences."""
    stem = f"en/en_US/{voice_name}/medium/en_US-{voice_name}-medium.onnx"
    voice = PiperVoice.load(*(hf_hub_download("rhasspy/piper-voices", stem + end) for end in ("", ".json")))
    parts = [np.zeros(RATE // 2)]
    for sentence in voice.synthesize(text):
        sound = soxr.resample(sentence.audio_float_array, sentence.sample_rate, RATE)
        parts += [0.06 * sound / sound.std(), np.zeros(round(rng.uniform(0.3, 0.6) * RATE))]
    return np.concatenate(parts)


def filtered(sound: np.ndarray, low_hz: float, high_hz: float, order: int) -> np.ndarray:
    """Return the sound through a band-pass filter with Butterworth slopes and no delay."""
    hz = np.fft.rfftfreq(len(sound), 1 / RATE).clip(1)
    gains = ((1 + (low_hz / hz) ** (2 * order)) * (1 + (hz / high_hz) ** (2 * order))) ** -0.5
    return np.fft.irfft(np.fft.rfft(sound) * gains, len(sound))


def with_noise(sound: np.ndarray, noise: np.ndarray, snr_db: float) -> np.ndarray:
    return sound + noise * sound.std() / noise.std() * 10 ** (-snr_db / 20)


def in_quiet_room(sound: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    return with_noise(sound, filtered(rng.normal(size=len(sound)), 40, 1500, order=1), 48)


def from_the_roadside(sound: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Return a telephone's band of the sound, over a rumble that swells like passing traffic."""
    swell = 1 + 0.35 * np.sin(2 * np.pi * 0.17 * np.arange(len(sound)) / RATE)
    traffic = swell * filtered(rng.normal(size=len(sound)), 40, 600, order=1)
    voice, noise = (filtered(part, 300, 3400, order=8) for part in (sound, traffic))
    return soxr.resample(with_noise(voice, noise, CALL_SNR_DB), RATE, TELEPHONE_RATE)


def write_amr(path: Path, sound: np.ndarray) -> None:
    with av.open(str(path), "w", format="amr") as container:
        stream = container.add_stream("libopencore_amrnb", TELEPHONE_RATE, layout="mono", bit_rate=12_200)
        frame = av.AudioFrame.from_ndarray(sound[None].astype(np.float32), "flt", "mono")
        frame.sample_rate = TELEPHONE_RATE
        container.mux(stream.encode(frame) + stream.encode(None))


def main() -> None:
    onnxruntime.set_seed(SEED)
    rng = np.random.default_rng(SEED)
    DEMO.mkdir(exist_ok=True)
    soundfile.write(DEMO / "interview.flac", in_quiet_room(speak("john", INTERVIEW, rng), rng), RATE)
    write_amr(DEMO / "call.amr", from_the_roadside(speak("john", CALL, rng), rng))
    soundfile.write(
        DEMO / "other-speaker.flac", in_quiet_room(speak("ljspeech", OTHER_SPEAKER, rng), rng), RATE
    )


if __name__ == "__main__":
    main()
