"""Label files with one segment to a line: RTTM, Audacity's labels and plain tables.

The parsers raise `ValueError` with the fault.
"""

import csv
import io
import re
from dataclasses import dataclass

from forensicspk.audio.speech import Segment

MAX_COLUMNS = 200

_TIME = re.compile(
    r"\+?(?:(?:([0-9]{1,3}):)?([0-9]{1,4}):)?"  # hours and minutes
    r"([0-9]{1,12}(?:[.,][0-9]*)?|[.,][0-9]+)(e-[0-9]+|e\+?0?[0-9])? ?s?"
)
# Audacity puts a label's frequencies on a line of their own. A spreadsheet's "#N/A" is no comment.
_REMARK = re.compile(r"\\|#(?![A-Z]+[!/?])")
_HEADINGS = {
    "start": re.compile(r"(start|begin|from|onset|tmin|xmin|in)( time)?( (?P<unit>ms|s|sec|secs|seconds))?"),
    "end": re.compile(r"(end|stop|to|offset|tmax|xmax|out)( time)?( (?P<unit>ms|s|sec|secs|seconds))?"),
    "duration": re.compile(r"(duration|length|dur)( (?P<unit>ms|s|sec|secs|seconds))?"),
    "speaker": re.compile(r"(speaker|talker|spk|who)( (id|name|label))?"),
    "label": re.compile(r"label|name|tier"),
}


@dataclass(frozen=True)
class _Columns:
    start: int = 0
    end: int = 1
    label: int | None = 2
    end_is_duration: bool = False
    unit_s: float = 1.0
    width: int = 3


def parse_rttm(text: str) -> list[Segment]:
    segments, recordings = [], set()
    for number, line in enumerate(text.splitlines(), 1):
        fields = line.split()
        if fields and fields[0].upper() == "SPEAKER":
            if len(fields) < 8:
                raise ValueError(f"line {number} has {len(fields)} fields, where RTTM has at least 8")
            recordings.add(fields[1])
            start_s = _seconds(fields[3], number)
            segments += _segment(start_s, start_s + _seconds(fields[4], number), fields[7], number)
    if len(recordings) > 1:
        raise ValueError("it describes several recordings; keep only the lines of this one")
    return segments


def parse_table(text: str) -> list[Segment]:
    """Read start, end and an optional label, or the columns that a header names."""
    rows = _rows(text)
    headed = next(((index, c) for index, (_, row) in enumerate(rows[:20]) if (c := _columns(row))), None)
    header_index, columns = headed or (-1, _Columns())
    segments: list[Segment] = []
    for number, row in rows[header_index + 1 :]:
        if _REMARK.match(row[0]) or (headed and row == rows[header_index][1]):
            continue
        if not headed and not segments and not any(_TIME.fullmatch(cell) for cell in row):
            continue  # A title.
        cells = row + [""] * columns.width
        start, end = (
            _seconds(cells[index], number) * columns.unit_s for index in (columns.start, columns.end)
        )
        numbered = not headed and row[0].isdecimal() and re.fullmatch(r"[0-9]+[.:][0-9.:]+", cells[2])
        if numbered or any(row[columns.width :]):
            raise ValueError(
                f"line {number} has more columns than expected; add a header such as start,end,speaker"
            )
        label = "" if columns.label is None else cells[columns.label]
        segments += _segment(start, start + end if columns.end_is_duration else end, label, number)
    return segments


def _rows(text: str) -> list[tuple[int, list[str]]]:
    """Return the rows with their line numbers, leaving out empty rows and columns."""
    lines = [line for line in text.splitlines() if line.strip()]
    # Commas come late, because they may be decimal marks.
    separator = next((s for s in "\t;|," if 2 * sum(s in line for line in lines) >= max(1, len(lines))), " ")
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
    try:
        rows = [(reader.line_num, [cell.strip() for cell in row]) for row in reader]
    except csv.Error as error:
        raise ValueError(f"line {reader.line_num} is not a row of a table") from error
    used = sorted({index for _, row in rows for index, cell in enumerate(row) if cell})
    if len(used) > MAX_COLUMNS:
        raise ValueError(f"it has more than {MAX_COLUMNS} columns")
    return [(number, [row[i] for i in used if i < len(row)]) for number, row in rows if any(row)]


def _columns(row: list[str]) -> _Columns | None:
    found: dict[str, int] = {}
    units = set()
    for index, cell in enumerate(row):
        heading = " ".join(re.findall(r"[^\W_]+", cell.lower()))
        for name, pattern in _HEADINGS.items():
            if (match := pattern.fullmatch(heading)) and name not in found:
                found[name] = index
                units.add(match.groupdict().get("unit"))
    end = found.get("end", found.get("duration"))
    if "start" not in found or end is None:
        return None
    if "ms" in units and units - {"ms", None}:
        raise ValueError("its columns mix seconds and milliseconds")
    label = found.get("speaker", found.get("label"))
    if label is None and len(row) == 3 and len(found) == 2:  # Any third column may tell speakers apart.
        label = 3 - found["start"] - end
    return _Columns(found["start"], end, label, "end" not in found, 0.001 if "ms" in units else 1.0, len(row))


def _seconds(cell: str, line: int) -> float:
    match = _TIME.fullmatch(cell.lower())
    if not match:
        raise ValueError(f"“{cell[:30]}” on line {line} is not a time such as 75.2 or 1:15.2")
    hours, minutes, seconds, exponent = match.groups("")
    return 3600 * int(hours or 0) + 60 * int(minutes or 0) + float(seconds.replace(",", ".") + exponent)


def _segment(start_s: float, end_s: float, label: str, line: int) -> list[Segment]:
    """Return the segment, or nothing for a label that marks only a point."""
    if end_s < start_s:
        raise ValueError(f"the segment on line {line} ends before it starts")
    return [Segment(start_s, end_s, label)] if start_s < end_s else []
