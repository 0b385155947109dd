"""How the window responds to a two-hour recording. Times are by the wall clock, so use an idle machine."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

SHOW = """
from PySide6.QtWidgets import QApplication
from forensicspk.gui.window import Window
application, window = QApplication([]), Window()
window.show()
application.processEvents()
print(flush=True)
window.close()
"""


def start_up_s() -> float:
    start = time.perf_counter()
    with subprocess.Popen([sys.executable, "-c", SHOW], stdout=subprocess.PIPE) as process:
        assert process.stdout is not None
        process.stdout.readline()
        return time.perf_counter() - start


def write_recording(path: Path, hours: float) -> None:
    import soundfile

    from forensicspk.paths import RESOURCES

    samples, rate = soundfile.read(RESOURCES / "demo" / "other-speaker.flac", dtype="int16")
    with soundfile.SoundFile(path, "w", rate, 1) as file:
        for _ in range(round(hours * 3600 * rate / len(samples))):
            file.write(samples)


def measure(path: Path) -> None:
    import resource

    import numpy as np
    from PySide6.QtWidgets import QApplication

    from forensicspk.gui.window import Window
    from forensicspk.paths import RESOURCES

    application, window = QApplication([]), Window()
    window.resize(1600, 1000)
    window.show()
    session, timeline = window.session, window.workbench.lanes["questioned"].timeline

    def wait(name: str, condition: Callable[[], object]) -> None:
        start = last = time.perf_counter()
        longest_s = busiest_s = 0.0
        while not condition():
            time.sleep(0.002)
            before_s = time.thread_time()
            application.processEvents()
            busiest_s = max(busiest_s, time.thread_time() - before_s)
            longest_s, last = max(longest_s, time.perf_counter() - last), time.perf_counter()
        peak_mb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (
            10**6 if sys.platform == "darwin" else 1000
        )
        blocks = f"longest block {1000 * longest_s:4.0f} ms ({1000 * busiest_s:3.0f} ms of work)"
        print(f"{name:28}{last - start:6.2f} s   {blocks}   peak {peak_mb:5.0f} MB")

    def idle() -> bool:
        return not session.jobs.jobs

    wait("Loading the rest", idle)
    window.casework.bring_in([RESOURCES / "demo" / "interview.flac"], "known")
    wait("A short recording", idle)
    window.casework.bring_in([path], "questioned")
    wait("First picture", lambda: timeline.isVisible() and timeline.scene.view.duration_s > 1)
    wait("then the whole recording", lambda: session.viewer.views["questioned"].sound)
    wait("then its mask", idle)

    view, rng, times_s = timeline.scene.view, np.random.default_rng(0), []
    for span_s in np.geomspace(view.duration_s, 0.05, 60):
        start = time.perf_counter()
        timeline.change(view=view.showing(rng.uniform(0, view.duration_s - span_s), span_s))
        timeline.repaint()
        times_s.append(time.perf_counter() - start)
    print(f"{'Zoom and pan':28}{1000 * np.median(times_s):6.0f} ms, at worst {1000 * max(times_s):.0f} ms")

    session.compare()
    started = time.perf_counter()
    wait("Comparing, until Cancel", lambda: time.perf_counter() - started > 1.5)
    session.jobs.cancel()
    wait("Cancel, until the work ends", lambda: session.case.runs[-1].status != "running")
    session.compare()
    wait("Comparing", idle)
    assert not window.notices.messages, window.notices.messages
    window.leave()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hours", type=float, default=2)
    parser.add_argument("--suffix", default=".wav", choices=(".wav", ".flac"))
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["FORENSICSPK_HOME"] = folder
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
        print(f"{'Window shown':28}{min(start_up_s() for _ in range(3)):6.2f} s")
        write_recording(path := Path(folder) / f"long{arguments.suffix}", arguments.hours)
        measure(path)


if __name__ == "__main__":
    main()
