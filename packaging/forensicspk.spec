# The PyInstaller recipe for every platform. Run it through build_bundle.py.
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_submodules, copy_metadata

from forensicspk import __version__
from forensicspk.paths import RESOURCES

ICON = str(RESOURCES / "icons" / "forensicspk.png")

analysis = Analysis(
    [str(Path(SPECPATH) / "launch.py")],
    # Commands and figure formats are loaded by name, and PyAV's modules import each other from C.
    hiddenimports=[
        *collect_submodules("forensicspk"),
        *collect_submodules("av"),
        "matplotlib.backends.backend_svg",
        "PySide6.QtSvg",
    ],
    # Reports state the versions of the packages, which are read from their metadata.
    datas=[(str(RESOURCES), "forensicspk/resources"), *copy_metadata("forensicspk", recursive=True)],
    excludes=["tkinter", "pytest", "IPython", "pyqtgraph.opengl"],
    hooksconfig={"matplotlib": {"backends": ["Agg", "SVG"]}},
    # Numba keeps compiled code only for functions whose source is there.
    module_collection_mode={"forensicspk": "py"},
)
archive = PYZ(analysis.pure)


def program(name, console):
    icon = None if sys.platform == "linux" else ICON
    return EXE(archive, analysis.scripts, exclude_binaries=True, name=name, console=console, icon=icon)


# Windows and macOS need a second program to open the window without a terminal.
programs = [program("forensicspk", console=True)]
if sys.platform != "linux":
    programs.append(program("forensicspk-window", console=False))
folder = COLLECT(*programs, analysis.binaries, analysis.datas, name="forensicspk")

if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="forensicspk.app",
        icon=ICON,
        version=__version__,
        info_plist={"CFBundleExecutable": "forensicspk-window", "LSBackgroundOnly": False},
    )
