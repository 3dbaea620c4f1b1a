"""Where each epoch's numbers go while a run trains: history.csv, and a bar or plain lines."""

import csv
import logging
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

from tqdm import tqdm

_LINES_PER_RUN = 10
_LONGEST_SILENCE_SECONDS = 10
_BAR = "{l_bar}{bar}| {n:.0f}/{total_fmt} [{elapsed}<{remaining}{postfix}]"
_log = logging.getLogger(__name__)


class Progress:
    def __init__(self, history: TextIO, bar: Any, epochs: int) -> None:
        self._history = csv.writer(history, lineterminator="\n")
        self._bar, self._epochs, self._finished = bar, epochs, 0
        self._last_line = time.monotonic()

    def report(self, epoch: int, values: dict[str, float]) -> None:
        if epoch == 1:
            self._history.writerow(["epoch", *values])
        self._history.writerow([epoch, *values.values()])
        brief = ", ".join(f"{name} {value:.3f}" for name, value in list(values.items())[:3])
        self._finished = epoch
        self._bar.set_postfix_str(brief, refresh=False)
        self._bar.update(epoch - self._bar.n)
        if epoch % max(1, self._epochs // _LINES_PER_RUN) == 0:
            self._say(epoch, brief)

    def advance(self, share: float) -> None:
        """This share of the current epoch is done."""
        self._bar.update(self._finished + share - self._bar.n)
        if time.monotonic() - self._last_line > _LONGEST_SILENCE_SECONDS:
            self._say(self._finished + 1, f"{share:.0%} done")

    def _say(self, epoch: int, text: str) -> None:
        level = logging.INFO if self._bar.disable else logging.DEBUG
        _log.log(level, "epoch %d/%d: %s", epoch, self._epochs, text)
        self._last_line = time.monotonic()


@contextmanager
def reporting(history: Path, epochs: int) -> Iterator[Progress]:
    with (
        history.open("w", encoding="utf-8", newline="", buffering=1) as file,
        tqdm(total=epochs, bar_format=_BAR, leave=False, disable=not sys.stderr.isatty()) as bar,
    ):
        yield Progress(file, bar, epochs)
