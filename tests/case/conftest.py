import pytest

from forensicspk import engine
from forensicspk.case import Case, Details, record_comparison
from tests.case import samples


@pytest.fixture
def stand_in(monkeypatch):
    stand_in = samples.StandInEngine()
    monkeypatch.setattr(engine, "compare", stand_in)
    return stand_in


@pytest.fixture
def asked(tmp_path):
    return samples.request_in(tmp_path, sex="m", relevance="Men of the same region.")


@pytest.fixture
def case(tmp_path, stand_in, asked):
    """An open case with two exhibits and one validated run."""
    with Case.create(tmp_path / "case") as case:
        case.set_details(Details(reference="2027/014", analyst="First Analyst"))
        record_comparison(case, asked)
        yield case
