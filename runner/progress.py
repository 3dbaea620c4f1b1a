"""Where each epoch's numbers go while a run trains: history.csv, and a bar or plain lines."""

import logging
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from tqdm import tqdm

from runner import terminal
from runner.files import Paced, write_sheet

_LINES_PER_RUN = 10
_LONGEST_SILENCE_SECONDS = 10
_BAR = "{l_bar}{bar}| {n:.0f}/{total_fmt} [{elapsed}<{remaining}{postfix}]"
_log = logging.getLogger(__name__)

_History = Sequence[dict[str, float]]


class Progress:
    def __init__(self, path: Path, history: _History, bar: Any, epochs: int) -> None:
        self._path, self._history, self._bar, self._epochs = path, history, bar, epochs
        self._last_line, self._paced = time.monotonic(), Paced()

    def report(self) -> None:
        """The history has gained an epoch."""
        epoch, values = len(self._history), self._history[-1]
        brief = ", ".join(f"{name} {value:.3f}" for name, value in list(values.items())[:3])
        self._bar.set_postfix_str(brief, refresh=False)
        self._bar.update(epoch - self._bar.n)
        if epoch % max(1, self._epochs // _LINES_PER_RUN) == 0:
            self._say(epoch, brief)
        self._paced(self.write)

    def advance(self, share: float) -> None:
        """This share of the current epoch is done."""
        self._bar.update(len(self._history) + share - self._bar.n)
        if time.monotonic() - self._last_line > _LONGEST_SILENCE_SECONDS:
            self._say(len(self._history) + 1, f"{share:.0%} done")

    def write(self) -> None:
        rows = [{"epoch": epoch} | values for epoch, values in enumerate(self._history, start=1)]
        write_sheet(self._path, list(rows[0]) if rows else ["epoch"], rows)

    def _say(self, epoch: int, text: str) -> None:
        level = logging.INFO if self._bar.disable else logging.DEBUG
        _log.log(level, "epoch %d/%d: %s", epoch, self._epochs, text)
        self._last_line = time.monotonic()


@contextmanager
def reporting(path: Path, history: _History, epochs: int) -> Iterator[Progress]:
    hidden = not (sys.stderr.isatty() and terminal.shows_progress())
    with tqdm(total=epochs, bar_format=_BAR, leave=False, disable=hidden) as bar:
        progress = Progress(path, history, bar, epochs)
        try:
            yield progress
        finally:
            progress.write()
