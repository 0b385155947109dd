import numpy as np
import pytest

from forensicspk.conditions.condition import Channel, Codec
from forensicspk.conditions.reproduce import reproduce
from forensicspk.corpus.loading import load_entry
from forensicspk.corpus.manifest import read_manifest
from forensicspk.methods.embedding import Embedding
from tests.speaker_models import write_model

PHONE = Channel((300.0, 3400.0), codec=Codec("amr-nb", 7400))


def test_a_speaker_is_told_from_a_stranger_by_telephone_and_matching_helps(shared):
    method = Embedding({}, Embedding.Options(), shared / "models" / "campplus.onnx")
    men = [entry for entry in read_manifest(shared / "speech" / "population") if entry.sex == "m"]
    stranger = next(entry for entry in men if entry.speaker != men[0].speaker)
    speech = [load_entry(entry).excerpt(6) for entry in (men[0], men[1], stranger)]
    rng = np.random.default_rng(0)
    matched, *questioned = (method.represent(reproduce(part, PHONE, rng), None, "known") for part in speech)
    original = method.represent(speech[0], None, "known")
    plain, pooled = method.score([original, method.pool(original, matched)], questioned)
    assert pooled[0] > plain[0] > pooled[1] + 0.1
    assert pooled[0] - plain[0] > 0.02


@pytest.mark.parametrize(("back_end", "gains"), [("whitened", True), ("cosine", False)])
def test_learning_removes_a_shift_between_the_sides_and_changes_no_instance(tmp_path, back_end, gains):
    method = Embedding({}, Embedding.Options(back_end=back_end), write_model(tmp_path / "m.onnx"))
    rng = np.random.default_rng(0)
    known = rng.normal(size=(60, 80))
    questioned = known + 3 * rng.normal(size=80)
    learnt = method.learn(known[10:], questioned[10:], np.arange(50))
    assert np.diag(method.score(known[:10], questioned[:10])).max() < 0.6
    assert (np.diag(learnt.score(known[:10], questioned[:10])).min() > 0.6) == gains
