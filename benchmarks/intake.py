"""Reading recordings and finding their speech, beside a plain PyAV loop that checks nothing."""

import multiprocessing
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import av
import numpy as np
import soundfile
import soxr

from forensicspk.audio.detection import detect_speech
from forensicspk.audio.intake import read_recording
from forensicspk.audio.selection import select_speech
from forensicspk.audio.speech import RATE
from forensicspk.paths import RESOURCES

DEMO = RESOURCES / "demo"
REPEATS = 10


def plain_pyav(path: Path) -> np.ndarray:
    resampler = av.AudioResampler("flt", "mono", RATE)
    with av.open(path) as container:
        frames = [out for frame in container.decode(audio=0) for out in resampler.resample(frame)]
    return np.concatenate([frame.to_ndarray()[0] for frame in frames])


def fastest_s(work: Callable[[], object]) -> float:
    times = []
    for _ in range(REPEATS):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def long_recording(path: Path) -> None:
    """Print the time and the peak memory of a process that does nothing else."""
    import resource

    def report(stage: str) -> None:
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        print(
            f"{recording.duration_s / 3600:.0f} h {stage}: {time.process_time():.1f} s, {peak / 1e9:.2f} GB",
            flush=True,
        )

    recording = read_recording(path)
    report("read")
    select_speech(recording)
    report("read, with its speech found")


def main(hours: int = 2) -> None:
    speech = soundfile.read(DEMO / "interview.flac", 30 * RATE, dtype="float32")[0]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for name, subtype in {"a.wav": None, "a.flac": None, "a.mp3": None, "a.ogg": "OPUS"}.items():
            soundfile.write(folder / name, speech, RATE, subtype)
        print("Multiples of real time, on one core")
        for path in [*sorted(folder.iterdir()), DEMO / "call.amr"]:
            recording = read_recording(path)
            ours, peer = (
                recording.duration_s / fastest_s(partial(r, path)) for r in (read_recording, plain_pyav)
            )
            print(f"{recording.codec:10} ours {ours:8,.0f}   plain PyAV {peer:8,.0f}")
        print(f"Speech detection {30 / fastest_s(partial(detect_speech, speech)):,.0f}")
        if sys.platform != "win32":
            with soundfile.SoundFile(folder / "long.wav", "w", 8000, 1, "ULAW") as file:
                telephone = soxr.resample(speech, RATE, 8000)
                for _ in range(120 * hours):
                    file.write(telephone)
            with multiprocessing.get_context("spawn").Pool(1) as pool:
                pool.apply(long_recording, [folder / "long.wav"])


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
