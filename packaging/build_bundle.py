"""Build the self-contained desktop bundle for the platform that this runs on.

uv run --isolated --no-dev --no-editable --with pyinstaller packaging/build_bundle.py [FOLDER]
"""

import argparse
import platform
import re
import shutil
import subprocess
import sys
import tempfile
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement

from forensicspk import __version__
from forensicspk.paths import RESOURCES

HERE = Path(__file__).resolve().parent
LICENCE_FILE = re.compile(r"(?i)licen[cs]e|copying|notice")


def dependencies(name: str, found: dict[str, metadata.Distribution]) -> dict[str, metadata.Distribution]:
    """Add the package and all that it needs on this platform to `found`."""
    package = metadata.distribution(name)
    if package.name not in found:
        found[package.name] = package
        for requirement in map(Requirement, package.requires or ()):
            if requirement.marker is None or requirement.marker.evaluate({"extra": ""}):
                dependencies(requirement.name, found)
    return found


def write_licences(folder: Path) -> None:
    """Copy each package's own licence files, and list the packages after the general notice."""
    rows = []
    for name, package in sorted(dependencies("forensicspk", {}).items(), key=lambda item: item[0].lower()):
        for file in package.files or ():
            if (
                LICENCE_FILE.search(str(file))
                and file.suffix not in (".py", ".pyc")
                and ".." not in file.parts
            ):
                (folder / name / file).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file.locate(), folder / name / file)
        rows.append(f"| {name} | {package.version} | {licence_name(package)} |\n")
    notice = (HERE / "third-party.md").read_text(encoding="utf-8")
    (folder / "README.md").write_text(notice + "".join(rows), encoding="utf-8")


def licence_name(package: metadata.Distribution) -> str:
    fields = package.metadata
    classified = [
        c.rpartition(" :: ")[2] for c in fields.get_all("Classifier", []) if c.startswith("License")
    ]
    stated = fields.get("License-Expression") or ", ".join(classified) or fields.get("License")
    return (stated or "see its files").splitlines()[0]


def main() -> None:
    parser = argparse.ArgumentParser(description="Build the desktop bundle, and an archive of it.")
    parser.add_argument("folder", nargs="?", type=Path, default=HERE.parent / "dist")
    output = parser.parse_args().folder.resolve()
    with tempfile.TemporaryDirectory() as scratch:
        options = ["--noconfirm", "--log-level=WARN", f"--distpath={output}", f"--workpath={scratch}"]
        subprocess.run(
            [sys.executable, "-m", "PyInstaller", *options, HERE / "forensicspk.spec"],
            check=True,
            cwd=scratch,
        )
    on_mac = sys.platform == "darwin"
    bundle = output / ("forensicspk.app" if on_mac else "forensicspk")
    write_licences(bundle / "Contents" / "Resources" / "licences" if on_mac else bundle / "licences")
    if on_mac:  # Adding the licences broke the seal of PyInstaller's ad hoc signature.
        subprocess.run(["codesign", "--force", "--deep", "--sign", "-", bundle], check=True)
    if sys.platform == "linux":
        for file in (
            HERE / "forensicspk.desktop",
            HERE / "add-to-menu.sh",
            RESOURCES / "icons" / "forensicspk.png",
        ):
            shutil.copy(file, bundle)
    name = f"forensicspk-{__version__}-{platform.system()}-{platform.machine()}".lower()
    print(
        shutil.make_archive(
            str(output / name), "zip" if sys.platform == "win32" else "gztar", output, bundle.name
        )
    )


if __name__ == "__main__":
    main()
