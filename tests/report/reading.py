"""Reads a report back with pypdf, which has nothing in common with the typesetter."""

from pypdf import PdfReader

from forensicspk.report.comparison import write_report
from tests.case import samples


def pages_of(path):
    return [" ".join(page.extract_text().split()) for page in PdfReader(path).pages]


def printed(path, comparison, case=None):
    write_report(path, comparison, samples.pictures(comparison), case)
    return pages_of(path)
