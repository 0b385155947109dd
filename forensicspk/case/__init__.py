"""A case folder: its exhibits, runs and log, and their verification, replay and review."""

from forensicspk.case.case import Case
from forensicspk.case.chain import Entry
from forensicspk.case.folder import is_case
from forensicspk.case.recording import record_comparison
from forensicspk.case.records import CaseExhibit, Choices, Details, Plan, Review, Run
from forensicspk.case.replaying import TOLERANCE, Replay, ReplayedRun, Substitutes, replay
from forensicspk.case.review import abandon_review, begin_review, confirm_checks, sign_review
from forensicspk.case.verification import Verification, verify

__all__ = [
    "TOLERANCE",
    "Case",
    "CaseExhibit",
    "Choices",
    "Details",
    "Entry",
    "Plan",
    "Replay",
    "ReplayedRun",
    "Review",
    "Run",
    "Substitutes",
    "Verification",
    "abandon_review",
    "begin_review",
    "confirm_checks",
    "is_case",
    "record_comparison",
    "replay",
    "sign_review",
    "verify",
]
