from collections import Counter

import pytest

from tests.recordings import cut_rows, shared_rows


@pytest.fixture(scope="session")
def men(shared, tmp_path_factory):
    """Rows for twelve seconds of two sessions each of seventeen men."""
    rows = shared_rows(shared, "population", "m")
    sessions, seen, chosen = Counter(row["speaker"] for row in rows), Counter(), []
    for row in rows:
        seen[row["speaker"]] += 1
        if sessions[row["speaker"]] > 1 and seen[row["speaker"]] <= 2:
            chosen.append(row)
    return cut_rows(chosen, tmp_path_factory.mktemp("men"), 12)
