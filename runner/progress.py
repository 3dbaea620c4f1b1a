"""Where each epoch's numbers go while a run trains: history.csv, and a bar or plain lines."""

import csv
import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from tqdm import tqdm

_LINES_PER_RUN = 10
_log = logging.getLogger(__name__)


@contextmanager
def reporting(history: Path, epochs: int) -> Iterator[Callable[[int, dict[str, float]], None]]:
    on_terminal = sys.stderr.isatty()
    with (
        history.open("w", encoding="utf-8", newline="", buffering=1) as file,
        tqdm(total=epochs, unit="epoch", leave=False, disable=not on_terminal) as bar,
    ):
        writer = csv.writer(file, lineterminator="\n")

        def report(epoch: int, values: dict[str, float]) -> None:
            if epoch == 1:
                writer.writerow(["epoch", *values])
            writer.writerow([epoch, *values.values()])
            brief = ", ".join(f"{name} {value:.3f}" for name, value in list(values.items())[:3])
            bar.set_postfix_str(brief, refresh=False)
            bar.update()
            if epoch % max(1, epochs // _LINES_PER_RUN) == 0:
                level = logging.DEBUG if on_terminal else logging.INFO
                _log.log(level, "epoch %d/%d: %s", epoch, epochs, brief)

        yield report
