"""The only use of the network: a download that the user has asked for."""

import hashlib
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

from forensicspk.errors import Cancelled, InputError
from forensicspk.paths import home
from forensicspk.progress import Progress

_CHUNK_BYTES = 2**18
_TIMEOUT_S = 30


@contextmanager
def downloaded(url: str, sha256: str | None, max_bytes: int, progress: Progress) -> Iterator[Path]:
    """Yield the path of a checked copy, which is deleted afterwards."""
    try:
        home().mkdir(parents=True, exist_ok=True)
        scratch = tempfile.TemporaryDirectory(prefix="download-", dir=home())
    except OSError as error:
        raise InputError(f"Cannot write in {home()}: {error.strerror}.") from error
    with scratch as folder:
        path = Path(folder, url.rpartition("/")[2])
        try:
            received = _fetch(url, path, max_bytes, progress)
        except (Cancelled, InputError):
            raise
        except Exception as error:  # The hub's releases use different HTTP libraries, with unrelated errors.
            raise InputError(
                f"The download from {urlsplit(url).hostname} failed ({error}). Try again later."
            ) from error
        if sha256 not in (None, received):
            raise InputError(
                f"{path.name} arrived with the wrong SHA-256, and was discarded. Try again later."
            )
        yield path


def _fetch(url: str, path: Path, max_bytes: int, progress: Progress) -> str:
    """Return the SHA-256 of what arrived. The hub's client honours proxies, and sends no token."""
    from huggingface_hub import get_session

    stage, hasher = "Downloading (MB)", hashlib.sha256()
    progress(stage, 0, 1)
    with (
        get_session().stream("GET", url, timeout=_TIMEOUT_S, follow_redirects=True) as response,
        path.open("wb") as file,
    ):
        if response.status_code != 200:
            raise InputError(
                f"{urlsplit(url).hostname} answered “{response.status_code} {response.reason_phrase}”. "
                f"Try again later, or fetch {url} on another machine and add the file."
            )
        total = int(response.headers.get("content-length", max_bytes))
        for chunk in response.iter_bytes(_CHUNK_BYTES):
            file.write(chunk)
            hasher.update(chunk)
            if file.tell() > max_bytes:
                raise InputError(f"{path.name} is larger than it should be, and was discarded.")
            progress(stage, file.tell() // 10**6, max(1, total // 10**6))
    return hasher.hexdigest()
