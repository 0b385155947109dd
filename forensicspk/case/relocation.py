"""Rewrites the paths in requests and results, since a case may be opened from anywhere."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from forensicspk.engine.requests import CompareRequest, Exhibit, System
from forensicspk.engine.results import Comparison

Move = Callable[[Path], Path]


def moved_exhibit(exhibit: Exhibit, move: Move) -> Exhibit:
    return replace(exhibit, path=move(exhibit.path), phones=exhibit.phones and move(exhibit.phones))


def moved_system(system: System, move: Move) -> System:
    return replace(
        system,
        population=system.population and move(system.population),
        model=system.model and move(system.model),
        trained=system.trained and move(system.trained),
    )


def moved_request(request: CompareRequest, move: Move) -> CompareRequest:
    return replace(
        request,
        known=tuple(moved_exhibit(exhibit, move) for exhibit in request.known),
        questioned=moved_exhibit(request.questioned, move),
        system=moved_system(request.system, move),
    )


def with_request(comparison: Comparison, request: CompareRequest) -> Comparison:
    """Return the comparison with the same request's files in other places."""
    known = zip(comparison.known, request.known, strict=True)
    return replace(
        comparison,
        request=request,
        known=tuple(replace(inspection, path=exhibit.path) for inspection, exhibit in known),
        questioned=replace(comparison.questioned, path=request.questioned.path),
    )
