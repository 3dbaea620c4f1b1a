"""Fetching pinned source files into a cache that parallel jobs can share."""

import logging
import os
import shutil
import sys
from collections.abc import Callable
from pathlib import Path

import pooch
import requests
from filelock import FileLock
from pydantic import BaseModel, ConfigDict

from runner.errors import UserError

_UPSTREAM = "https://raw.githubusercontent.com"
_log = logging.getLogger(__name__)


class Source(BaseModel):
    """Files in one folder of a public GitHub repository, at a fixed commit."""

    model_config = ConfigDict(extra="forbid", strict=True, frozen=True)

    repository: str
    commit: str
    folder: str = ""
    sha256: dict[str, str]  # by file name
    citation: str
    terms: str | None = None

    def fetch(self) -> dict[str, Path]:
        """The verified local copy of each file, by name. Missing or damaged ones are downloaded."""
        tail = Path(self.repository, self.commit, self.folder)
        folder = cache_folder() / tail
        folder.mkdir(parents=True, exist_ok=True)
        paths = {name: folder / name for name in self.sha256}
        with FileLock(folder / ".lock"):
            if not all(path.exists() for path in paths.values()):
                _log.info("Downloading to %s\nPlease cite: %s", folder, self.citation)
                if self.terms:
                    _log.info("Terms of use: %s", self.terms)
            for name, digest in self.sha256.items():
                _retrieve((tail / name).as_posix(), digest, paths[name])
        return paths


def cache_folder() -> Path:
    return Path(os.environ.get("RUNNER_CACHE") or pooch.os_cache("graph-runner")).expanduser()


def _retrieve(tail: str, digest: str, path: Path) -> None:
    base = os.environ.get("RUNNER_DATA_MIRROR") or _UPSTREAM
    url = f"{base.rstrip('/')}/{tail}"
    pooch.get_logger().setLevel(logging.WARNING)
    try:
        pooch.retrieve(url, f"sha256:{digest}", path.name, path.parent, downloader=_downloader(url))
    except (requests.RequestException, FileNotFoundError) as error:
        fix = "Check RUNNER_DATA_MIRROR."
        if base == _UPSTREAM:
            fix = "Try again, or set RUNNER_DATA_MIRROR to a folder or URL that holds a copy."
        raise UserError(f"Could not get {url}: {_cause(error)}.\n{fix}") from error
    except ValueError as error:
        raise UserError(
            f"{url} does not have the pinned SHA-256, so it was discarded.\n"
            "The transfer was damaged or the file was changed: try again, or use another mirror."
        ) from error


def _downloader(url: str) -> Callable[..., object]:
    if url.startswith(("http://", "https://")):
        over_http: Callable[..., object] = pooch.HTTPDownloader(progressbar=sys.stderr.isatty())
        return over_http
    source = Path(url.removeprefix("file://")).expanduser()
    return lambda _url, scratch, _pooch: shutil.copyfile(source, scratch)


def _cause(error: OSError) -> str:
    match error:
        case requests.HTTPError(response=requests.Response(status_code=status)):
            return f"the server answered {status} {error.response.reason}"
        case requests.exceptions.ChunkedEncodingError():
            return "the connection was cut"
        case requests.Timeout():
            return "the server did not answer in time"
        case requests.exceptions.SSLError():
            return "the server's certificate could not be verified"
        case requests.ConnectionError():
            return "no connection could be made"
        case FileNotFoundError():
            return "there is no such file"
    return str(error)
