"""Sets of time: joining segments, and taking some out of others."""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import replace

from forensicspk.audio.speech import Segment


def merged(segments: Iterable[Segment]) -> tuple[Segment, ...]:
    """Return the same time in order, with overlapping segments made one under the earlier label."""
    result: list[Segment] = []
    for segment in sorted(segments, key=lambda s: s.start_s):
        if result and segment.start_s < result[-1].end_s:
            result[-1] = replace(result[-1], end_s=max(segment.end_s, result[-1].end_s))
        else:
            result.append(segment)
    return tuple(result)


def without(segments: Iterable[Segment], removed: Iterable[Segment]) -> tuple[Segment, ...]:
    """Return the time that is in `segments` and not in `removed`, in order."""
    holes = merged(removed)
    result = []
    for segment in merged(segments):
        start_s = segment.start_s
        index = bisect_right(holes, start_s, key=lambda hole: hole.end_s)
        while index < len(holes) and holes[index].start_s < segment.end_s:
            if start_s < holes[index].start_s:
                result.append(Segment(start_s, holes[index].start_s, segment.label))
            start_s, index = holes[index].end_s, index + 1
        if start_s < segment.end_s:
            result.append(replace(segment, start_s=start_s))
    return tuple(result)
