"""Forensic speaker comparison. The Python API is `forensicspk.engine`."""

import os

__version__ = "0.1.0"

# Set here because it must precede every import of onnxruntime.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
