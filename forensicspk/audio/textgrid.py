"""Praat's TextGrid, in its long and short text forms."""

import re
from collections.abc import Iterator, Mapping, Sequence

from forensicspk.audio.speech import Segment

Tier = tuple[str, list[Segment]]

# Both forms are the same run of strings and numbers; the long one adds names, indices and comments.
_TOKEN = re.compile(r'"((?:[^"]|"")*+)"|(?<!\S)([-+.]?\d[^\s!]*+)|\[\d*+ ?\]|![^\n]*+')


def parse(text: str) -> list[Tier]:
    """Return each interval tier's name and labelled intervals. Raises `ValueError` with the fault."""
    tokens = _tokens(text)

    def string() -> str:
        if not isinstance(token := next(tokens, None), str):
            raise ValueError("it is cut short, or a text is missing")
        return token.strip()

    def number() -> float:
        if not isinstance(token := next(tokens, None), float):
            raise ValueError("it is cut short, or a number is missing")
        return token

    if (string(), string())[1] != "TextGrid":
        raise ValueError("it is a Praat file, but not a TextGrid")
    number(), number()
    tiers = []
    for _ in range(int(number())):
        kind, name, _, _, count = string(), string(), number(), number(), int(number())
        if kind == "IntervalTier":
            rows = [(max(0.0, number()), max(0.0, number()), string()) for _ in range(count)]
            if any(end < start for start, end, _ in rows):
                raise ValueError(f"an interval in the tier “{name}” ends before it starts")
            tiers.append(
                (name, [Segment(start, end, text) for start, end, text in rows if text and start < end])
            )
        else:
            for _ in range(count):
                number(), string()
    return tiers


def compose(tiers: Mapping[str, Sequence[Segment]], duration_s: float) -> str:
    """Return the long form. Each tier's segments must be in order, and must not overlap."""
    end_s = float(max([duration_s, *(segments[-1].end_s for segments in tiers.values() if segments)]))
    lines = ['File type = "ooTextFile"', 'Object class = "TextGrid"', "", "xmin = 0", f"xmax = {end_s:.6f}"]
    lines += ["tiers? <exists>", f"size = {len(tiers)}", "item []:"]
    for number, (name, segments) in enumerate(tiers.items(), 1):
        intervals = list(_with_pauses(segments, end_s))
        lines += [
            f"    item [{number}]:",
            '        class = "IntervalTier"',
            f"        name = {_quoted(name)}",
        ]
        lines += [
            "        xmin = 0",
            f"        xmax = {end_s:.6f}",
            f"        intervals: size = {len(intervals)}",
        ]
        for index, interval in enumerate(intervals, 1):
            fields = (
                f"xmin = {interval.start_s:.6f}",
                f"xmax = {interval.end_s:.6f}",
                f"text = {_quoted(interval.label)}",
            )
            lines += [f"        intervals [{index}]:", *(" " * 12 + field for field in fields)]
    return "\n".join(lines) + "\n"


def _tokens(text: str) -> Iterator[str | float]:
    for match in _TOKEN.finditer(text):
        if match[1] is not None:
            yield match[1].replace('""', '"')
        elif match[2] is not None:
            if not re.fullmatch(r"[-+]?[0-9]{0,12}\.?[0-9]*+([eE]-[0-9]+|[eE]\+?0?[0-9])?", match[2][:64]):
                raise ValueError(f"“{match[2][:20]}” is not a number")
            yield float(match[2][:64])


def _with_pauses(segments: Sequence[Segment], end_s: float) -> Iterator[Segment]:
    reached_s = 0.0
    for segment in segments:
        if round(reached_s, 6) < round(segment.start_s, 6):
            yield Segment(reached_s, segment.start_s)
        yield segment
        reached_s = segment.end_s
    if round(reached_s, 6) < round(end_s, 6):
        yield Segment(reached_s, end_s)


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'
