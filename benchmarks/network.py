"""Embedding a recording with the built-in speaker network, beside CAM++."""

from timing import POPULATION, TEST_MODEL, fastest_s, show

from forensicspk.corpus.loading import load_speech
from forensicspk.corpus.manifest import read_manifest
from forensicspk.engine.scorers import built_in_method
from forensicspk.models.embedder import Embedder


def main() -> None:
    speech = load_speech(read_manifest(POPULATION)[:1])[0].excerpt(30)
    ours, peer = built_in_method("network"), Embedder(TEST_MODEL)
    show(
        f"Embed {speech.speech_s:.0f} s of speech",
        fastest_s(lambda: ours.embed(speech)),
        "CAM++",
        fastest_s(lambda: peer.embed(speech)),
    )


if __name__ == "__main__":
    main()
