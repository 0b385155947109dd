"""The Python API: a frozen request in, a frozen result out."""
