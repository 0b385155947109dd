"""Check that Qt can start, before it tries. Where it cannot, Qt aborts the process with no useful word."""

import ctypes
import importlib
import os
import sys
from pathlib import Path

from forensicspk.errors import InputError

# Each system library that Qt links to → the Debian or Ubuntu package that holds it.
BASE_LIBRARIES = {
    "libdbus-1.so.3": "libdbus-1-3",
    "libEGL.so.1": "libegl1",
    "libfontconfig.so.1": "libfontconfig1",
    "libfreetype.so.6": "libfreetype6",
    "libGL.so.1": "libgl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libX11.so.6": "libx11-6",
    "libxkbcommon.so.0": "libxkbcommon0",
    "libzstd.so.1": "libzstd1",
}
SOUND_LIBRARIES = BASE_LIBRARIES | {
    "libbrotlidec.so.1": "libbrotli1",
    "libdrm.so.2": "libdrm2",
    "libgssapi_krb5.so.2": "libgssapi-krb5-2",
    "libpulse.so.0": "libpulse0",
    "libva-drm.so.2": "libva-drm2",
    "libva.so.2": "libva2",
    "libXext.so.6": "libxext6",
    "libXrandr.so.2": "libxrandr2",
}
X11_LIBRARIES = {
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-glx.so.0": "libxcb-glx0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-render.so.0": "libxcb-render0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-shm.so.0": "libxcb-shm0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-util.so.1": "libxcb-util1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
    "libxcb.so.1": "libxcb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}
WAYLAND_LIBRARIES = {
    "libwayland-client.so.0": "libwayland-client0",
    "libwayland-cursor.so.0": "libwayland-cursor0",
}
WITHOUT_A_WINDOW = "The commands need no window: try `forensicspk demo --report demo.pdf`."


def require_qt() -> None:
    """Raise `InputError`, naming the remedy, if a window could not be opened."""
    describe_display()


def require_sound() -> None:
    """Raise `InputError`, naming the remedy, if Qt's sound module cannot be loaded."""
    # Qt otherwise prints each sound server that it tries and does not find.
    os.environ.setdefault("QT_LOGGING_RULES", "qt.multimedia.*=false")
    _import("QtMultimedia", SOUND_LIBRARIES)


def describe_display() -> str:
    _import("QtWidgets", BASE_LIBRARIES | (X11_LIBRARIES if "xcb" in _platforms() else {}))
    from PySide6.QtCore import qVersion

    return f"Qt {qVersion()} can open it on {_linux_platform() if sys.platform == 'linux' else sys.platform}."


def describe_sound() -> str:
    require_sound()
    from PySide6.QtCore import QCoreApplication
    from PySide6.QtMultimedia import QMediaDevices

    QCoreApplication.instance() or QCoreApplication([])
    output = QMediaDevices.defaultAudioOutput()
    if output.isNull():
        raise InputError("No sound device answers, so recordings cannot be played.")
    return f"Recordings play on {output.description()}."


def _import(module: str, libraries: dict[str, str]) -> None:
    try:
        importlib.import_module(f"PySide6.{module}")
    except ImportError as error:
        raise InputError(_missing_libraries(libraries, error)) from error


def _linux_platform() -> str:
    """Return the platform plugin that Qt will use."""
    problems = []
    for platform in _platforms():
        if not (problem := _platform_problem(platform)):
            return platform
        problems.append(problem)
    raise InputError(problems[-1])


def _platforms() -> list[str]:
    """Return the plugins that Qt will try, in its order."""
    chosen = [
        name.partition(":")[0].lower() for name in os.environ.get("QT_QPA_PLATFORM", "").split(";") if name
    ]
    return chosen or ["wayland", "xcb"]


def _platform_problem(platform: str) -> str | None:
    from PySide6.QtCore import QLibraryInfo

    folder = Path(QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath), "platforms")
    # Before Qt 6.10, the Wayland plugin's file has a longer name.
    names = (f"libq{platform}.so", f"libq{platform}-generic.so")
    plugin = next((folder / name for name in names if (folder / name).is_file()), None)
    if plugin is None:
        return f"Qt has no platform plugin named “{platform}”. Unset QT_QPA_PLATFORM."
    wayland = platform.startswith("wayland")
    if wayland and not _wayland_is_running():
        return f"There is no Wayland display to open the window on. {WITHOUT_A_WINDOW}"
    if platform == "xcb" and not os.environ.get("DISPLAY"):
        return f"There is no display to open the window on (DISPLAY is not set). {WITHOUT_A_WINDOW}"
    try:
        ctypes.CDLL(str(plugin))
    except OSError as error:
        return _missing_libraries(WAYLAND_LIBRARIES if wayland else X11_LIBRARIES, error)
    if platform == "xcb" and not _x11_answers():
        return f"The display “{os.environ['DISPLAY']}” does not answer. {WITHOUT_A_WINDOW}"
    return None


def _wayland_is_running() -> bool:
    socket = os.environ.get("WAYLAND_DISPLAY")
    return socket is not None and Path(os.environ.get("XDG_RUNTIME_DIR", ""), socket).is_socket()


def _x11_answers() -> bool:
    xcb = ctypes.CDLL("libxcb.so.1")
    xcb.xcb_connect.restype = ctypes.c_void_p
    # Left open: a bare X server restarts when its last client leaves, and would miss Qt's call.
    connection = ctypes.c_void_p(xcb.xcb_connect(None, None))
    return not xcb.xcb_connection_has_error(connection)


def _missing_libraries(libraries: dict[str, str], error: Exception) -> str:
    """Name every missing package at once, since the loader stops at the first."""
    packages = [
        p
        for name, p in libraries.items()
        if sys.platform == "linux" and (name in str(error) or not _loads(name))
    ]
    if not packages:
        return f"Qt could not be loaded: {error}. Reinstall forensicspk. {WITHOUT_A_WINDOW}"
    return (
        "Qt needs system libraries that are not installed. On Debian or Ubuntu, run: "
        f"sudo apt install {' '.join(packages)}"
    )


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True
