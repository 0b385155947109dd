"""Neural embedding of a batch of files, decoding included, beside the yardstick's peer on all cores."""

import sys

from timing import TEST_MODEL, YARDSTICK, fastest_s, rendered_trials, show

from forensicspk.corpus.loading import load_entry
from forensicspk.corpus.manifest import read_manifest
from forensicspk.models.embedder import Embedder
from forensicspk.parallel import map_items

FILES = 30


def main() -> None:
    sys.path.insert(0, str(YARDSTICK))
    from peers import CamPlusPlus, read

    ours, peer = Embedder(TEST_MODEL), CamPlusPlus()
    for condition in ("known", "phone"):
        entries = read_manifest(rendered_trials() / f"{condition}.csv")[:FILES]
        ours_s = fastest_s(lambda entries=entries: map_items(lambda e: ours.embed(load_entry(e)), entries))
        peer_s = fastest_s(lambda entries=entries: [peer.represent(read(e.path)) for e in entries])
        show(f"Embedding {len(entries)} “{condition}” files", ours_s, "peers.py campplus", peer_s)


if __name__ == "__main__":
    main()
