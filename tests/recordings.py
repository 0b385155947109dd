"""Sound files for tests, made from the demo's synthetic voices or from the shared speech."""

import csv

import numpy as np
import soundfile

from forensicspk.audio.intake import read_recording
from forensicspk.paths import RESOURCES

INTERVIEW = RESOURCES / "demo" / "interview.flac"
CALL = RESOURCES / "demo" / "call.amr"
OTHER_SPEAKER = RESOURCES / "demo" / "other-speaker.flac"


def sound(path, start_s=0, end_s=None):
    return read_recording(path).source().samples[round(start_s * 16_000) : end_s and round(end_s * 16_000)]


def write_sound(path, samples, rate=16_000, subtype="PCM_24"):
    soundfile.write(path, np.asarray(samples), rate, subtype)
    return path


def read_rows(path):
    with path.open(newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def write_rows(path, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        table = csv.DictWriter(file, list(rows[0]))
        table.writeheader()
        table.writerows(rows)
    return path


def shared_rows(shared, corpus, sex):
    """Return one sex's rows of a shared manifest, with absolute paths."""
    folder = shared / "speech" / corpus
    return [
        row | {"path": folder / row["path"]}
        for row in read_rows(folder / "manifest.csv")
        if row["sex"] == sex
    ]


def cut_rows(rows, folder, seconds):
    """Write the start of each row's recording into the folder, and return rows that name those files."""
    folder.mkdir(parents=True, exist_ok=True)
    return [
        row | {"path": write_sound(folder / f"{row['path'].stem}.wav", sound(row["path"], 0, seconds))}
        for row in rows
    ]
