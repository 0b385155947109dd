"""The options that carry the analyst's decisions about a recording."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from forensicspk.cli.common import PATH, assignments
from forensicspk.errors import InputError

if TYPE_CHECKING:
    from forensicspk.engine import Exhibit


def exhibit_options(side: str = "") -> Callable[[Callable], Callable]:
    """Add --SIDE-channel and the like. They may repeat, once for each of the side's files."""
    flag = f"--{side}-" if side else "--"
    options = [
        click.option(f"{flag}channel", multiple=True, metavar="N", help="Counted from 1, or left or right."),
        click.option(
            f"{flag}segments",
            multiple=True,
            type=PATH,
            metavar="FILE",
            help="The speaker's parts: TextGrid, RTTM or Audacity labels.",
        ),
        click.option(f"{flag}label", multiple=True, metavar="TEXT", help="The speaker's label in that file."),
        click.option(
            f"{flag}phones", multiple=True, type=PATH, metavar="FILE", help="A TextGrid with a phone tier."
        ),
        click.option(f"{flag}one-speaker", is_flag=True, help="State that one person speaks throughout."),
        click.option(
            f"{flag}correct",
            multiple=True,
            metavar="NAME=VALUE",
            help="Correct the measured condition: band=300-3400, notch=950-1100, snr=10, "
            "noise=babble, rt60=0.5, clipped=0.02 or codec=amr-nb:7400.",
        ),
    ]

    def decorate(command: Callable) -> Callable:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def exhibits_from(paths: Sequence[Path], given: Mapping[str, Any], side: str = "") -> tuple["Exhibit", ...]:
    """Return the files with the decisions that `exhibit_options` collected."""
    from forensicspk.audio.labels import read_segments
    from forensicspk.corpus.manifest import parse_channel
    from forensicspk.engine import Exhibit
    from forensicspk.engine.corrections import parse_corrections

    prefix = f"{side}_" if side else ""

    def each(name: str, for_all: bool) -> Sequence[Any]:
        values = given[prefix + name]
        if not values or (for_all and len(values) == 1):
            return (values or (None,)) * len(paths)
        if len(values) != len(paths):
            flag = f"--{prefix.replace('_', '-')}{name}"
            raise InputError(
                f"{flag} is given {len(values)} times for {len(paths)} files. Give it once for each."
            )
        return values

    if given[prefix + "label"] and not given[prefix + "segments"]:
        raise InputError("A label picks a speaker from a segment file. Give that file too.")
    corrections = parse_corrections(assignments(given[prefix + "correct"]))
    columns = (each("channel", True), each("segments", False), each("label", True), each("phones", False))
    return tuple(
        Exhibit(
            path,
            parse_channel(channel or ""),
            read_segments(segments, label) if segments else (),
            corrections,
            given[prefix + "one_speaker"],
            phones,
        )
        for path, channel, segments, label, phones in zip(paths, *columns, strict=True)
    )
