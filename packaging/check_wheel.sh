#!/bin/sh
# Build the wheel, install it in a clean environment outside the checkout, and run the demo to a PDF.
set -eu

checkout=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
unset PYTHONPATH VIRTUAL_ENV
export FORENSICSPK_HOME="$scratch/home"

uv build --quiet --wheel --out-dir dist "$checkout"
uv venv --quiet --python 3.11 environment
uv pip install --quiet --python environment dist/*.whl
if uv pip show --quiet --python environment torch 2>/dev/null; then
    echo "A dependency pulls in torch." >&2
    exit 1
fi

environment/bin/forensicspk demo --report demo.pdf --json >demo.json
grep -q '"grade": "indicative"' demo.json || { cat demo.json >&2; exit 1; }
[ "$(head -c 5 demo.pdf)" = "%PDF-" ]
echo "$(basename dist/*.whl) installs, and runs the demo to a PDF."
