"""The bundle's entry point."""

import os
import sys

from forensicspk.cli import main

# A program without a console has no standard streams on Windows.
for stream in ("stdout", "stderr"):
    if getattr(sys, stream) is None:
        setattr(sys, stream, open(os.devnull, "w", encoding="utf-8"))  # noqa: PTH123, SIM115

main()
