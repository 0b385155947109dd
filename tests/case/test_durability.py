import errno
import json
import multiprocessing
import os
import random
import time
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from itertools import count
from pathlib import Path

import pytest

from forensicspk.case import Case, Details, is_case, replay, verify
from forensicspk.errors import InputError
from tests.case import samples
from tests.case.saver import save_for_ever

KILLS = 200
KILLS_PER_CASE = 5


def quick_processes():
    """A fork server starts each child without importing anything again. Windows has none."""
    if "forkserver" not in multiprocessing.get_all_start_methods():
        return multiprocessing.get_context("spawn")
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["pytest", "filelock", "tests.case.saver", "scipy.optimize"])
    return context


def kill_while_saving(context, folder, scratch, rng):
    """Return the last head that the child had reported as saved, if any."""
    ours, theirs = context.Pipe(duplex=False)
    child = context.Process(target=save_for_ever, args=(folder, scratch, theirs))
    child.start()
    theirs.close()
    # Timing the child's own saves spreads the kills over them on a machine of any speed.
    heads, waited_s = [ours.recv()], 0.004
    for _ in range(rng.randrange(3)):
        started = time.perf_counter()
        heads.append(ours.recv())
        waited_s = time.perf_counter() - started
    time.sleep(rng.uniform(0, min(3 * waited_s, 0.05)))
    assert child.is_alive()
    child.kill()
    child.join()
    with ours, suppress(EOFError, OSError):
        while True:
            heads.append(ours.recv())
    return heads[-1]


def test_a_kill_at_any_moment_leaves_the_case_whole(tmp_path):
    context, rng = quick_processes(), random.Random(0)
    samples.write_recording(tmp_path / "known.wav", 110)
    caught = Counter()
    for kill in range(KILLS):
        folder = tmp_path / f"case-{kill // KILLS_PER_CASE}"
        saved = kill_while_saving(context, folder, tmp_path, rng)
        caught["in a write"] += any(folder.rglob("*.partial"))
        caught["between files"] += (folder / "case.next.json").exists()
        if saved is None and not is_case(folder):
            continue
        assert verify(folder, saved).problems == ()
        with Case.open(folder) as case:
            assert case.read_only is None
            assert all(case.result(run).log10_lr == 2 for run in case.runs if run.status == "finished")
            assert not any(run.status == "running" for run in case.runs)
        assert not any(folder.rglob("*.partial"))
    assert caught["in a write"] > 0 and caught["between files"] > 0


@pytest.mark.parametrize("failing", ["fsync", "replace"])
@pytest.mark.parametrize("change", ["describe", "add", "run"])
def test_a_full_disk_at_any_step_loses_nothing(case, tmp_path, monkeypatch, change, failing):
    real = getattr(os, failing)
    for allowed in count():
        calls = count()

        def fill_up(*arguments, allowed=allowed, calls=calls):
            if next(calls) >= allowed:
                raise OSError(errno.ENOSPC, "No space left on device")
            return real(*arguments)

        recording = samples.write_recording(tmp_path / "more.wav", 200 + allowed)
        saved, refusal = case.head, None
        with monkeypatch.context() as patch:
            patch.setattr(os, failing, fill_up)
            try:
                {
                    "describe": lambda: case.set_details(Details(notes="New.")),
                    "add": lambda recording=recording: case.add_exhibit(recording, "known"),
                    "run": case.run,
                }[change]()
            except InputError as error:
                refusal = str(error)
        found = verify(case.folder, saved)
        assert found.ok and found.head == case.head
        assert not any(case.folder.rglob("*.partial"))
        if refusal is None:
            break
        assert "No space left" in refusal
        assert change == "run" or case.head == saved
    assert allowed >= 2 and case.head != saved
    case.set_details(Details(notes="There is room again."))
    assert verify(case.folder).ok and not (case.folder / "case.next.json").exists()


def test_a_folder_that_cannot_be_written_can_be_read_and_replayed(case, monkeypatch):
    case.close()
    real = os.open

    # Permissions do not bind an administrator, so the refusal is staged.
    def refuse(path, flags, *arguments, **keywords):
        if Path(path).is_relative_to(case.folder) and flags & (os.O_RDWR | os.O_WRONLY):
            raise OSError(errno.EROFS, "Read-only file system")
        return real(path, flags, *arguments, **keywords)

    monkeypatch.setattr(os, "open", refuse)
    with Case.open(case.folder) as reader:
        assert "Read-only file system" in reader.read_only
        assert replay(reader).ok
        with pytest.raises(InputError, match="Nothing was saved"):
            reader.set_details(Details())
        assert (reader.details, reader.head) == (case.details, case.head)


def test_a_second_window_can_only_read_until_the_first_closes(case):
    with Case.open(case.folder) as second:
        assert "another window" in second.read_only
        assert second.result(second.runs[0]).log10_lr == 2
        for attempt in (second.run, lambda: second.remove_exhibit(1)):
            with pytest.raises(InputError, match="another window"):
                attempt()
    case.set_details(Details(notes="Still mine."))
    case.close()
    with Case.open(case.folder) as third:
        assert (third.read_only, third.details.notes) == (None, "Still mine.")


def test_a_writer_that_a_share_failed_to_lock_out_is_not_overwritten(case):
    case.store._lock.release()
    with Case.open(case.folder) as second:
        second.set_details(Details(notes="Theirs."))
    with pytest.raises(InputError, match="changed by something else"):
        case.set_details(replace(case.details, notes="Ours."))
    assert verify(case.folder, second.head).ok


def test_a_case_from_a_newer_version_is_refused_and_left_alone(case):
    case.close()
    record = case.folder / "case.json"
    record.write_text(json.dumps({"format": 2, "exhibits": "in some new form"}))
    before = {path: path.read_bytes() for path in case.folder.rglob("*") if path.is_file()}
    for attempt in (Case.open, Case.open_or_create, verify):
        with pytest.raises(InputError, match=r"newer forensicspk \(format 2"):
            attempt(case.folder)
    assert before == {path: path.read_bytes() for path in case.folder.rglob("*") if path.is_file()}
