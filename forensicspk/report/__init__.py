"""From a result to figures and a PDF."""
