"""Puts a request from the command line or the Python API through a case."""

from forensicspk.case.case import Case
from forensicspk.case.folder import digest_of
from forensicspk.case.records import Choices
from forensicspk.engine.requests import CompareRequest
from forensicspk.engine.results import Comparison
from forensicspk.progress import Progress, silent


def record_comparison(case: Case, request: CompareRequest, progress: Progress = silent) -> Comparison:
    """Take in the request's exhibits and choices, run it, and return the stored result.

    Exhibits that the case already holds are not added again. Known exhibits that the request does not
    name are set aside, since a run uses all the known ones.
    """
    *known_digests, questioned_digest = (
        digest_of(exhibit.path) for exhibit in (*request.known, request.questioned)
    )
    held = [item for item in case.exhibits if item.side == "known"]
    kept = 0
    while kept < min(len(held), len(known_digests)) and held[kept].sha256 == known_digests[kept]:
        kept += 1
    known = held[:kept] + [case.add_exhibit(new.path, "known", progress) for new in request.known[kept:]]
    for item in held[kept:]:
        case.remove_exhibit(item.number)

    questioned = next(
        (item for item in case.exhibits if (item.side, item.sha256) == ("questioned", questioned_digest)),
        None,
    ) or case.add_exhibit(request.questioned.path, "questioned", progress)

    for item, exhibit in zip((*known, questioned), (*request.known, request.questioned), strict=True):
        case.update_exhibit(item.number, exhibit)
    case.set_choices(Choices(request.system, request.sex, request.relevance))
    return case.result(case.run(questioned.number, progress))
