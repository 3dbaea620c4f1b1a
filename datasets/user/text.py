"""Delimited text, from its bytes to cells. Polars parses it; this finds where the table is."""

import csv
import gzip
import io
import re
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice, product
from pathlib import Path
from typing import NamedTuple

import polars as pl

from runner.datasets.user.options import TableOptions
from runner.errors import UserError

_MOST_CHARACTERS = 2**31
_BLOCK_CHARACTERS = 2**25
_SEPARATORS = "\t;,|"  # on a tie the first wins, as text is likelier to hold the later ones
_SAMPLE_LINES = 200
_MOST_TITLE_LINES = 10
_COMMENT = re.compile(r"^[#%](?:[ #%].*)?$", re.MULTILINE)  # not #hashtag
_ANY_COMMENT = re.compile(r"^[#%].*", re.MULTILINE)


class Cells(NamedTuple):
    """A row for each line from `first_line` on, with one column more than the table should have."""

    rows: pl.DataFrame
    first_line: int
    separator: str
    headed: bool  # whether the first row is known to be a header
    skipped: int  # titles and comments
    is_tidy: bool  # if so, no cell is empty or has a space round it


def read_cells(
    path: Path, options: TableOptions, least_width: int, is_header: Callable[[list[str]], bool]
) -> Cells:
    text = _decoded(path, options["encoding"])
    separator = options["separator"] or _separator(text, least_width, is_header)
    if separator == " ":
        text = _single_spaced(text)
    comment = _ANY_COMMENT if separator == " " else _COMMENT

    lines = _sample(text)
    rows = [[] if comment.match(line) else _split(line, separator) for line in lines]
    filled = [index for index, row in enumerate(rows) if sum(map(bool, row)) >= least_width]
    if not filled:
        raise UserError(f"{path} has no rows" + " of two or more cells" * (least_width > 1) + ".")
    start, headed = filled[0], False
    for index in range(filled[:_MOST_TITLE_LINES][-1] + 1 if options["header"] is not False else 0):
        # A header may be written as a comment.
        if is_header(names := _split(lines[index].lstrip("#% "), separator)) and (
            rows[index] or len(names) == len(rows[start])
        ):
            start, headed, rows[index] = index, True, names
            break
    if start > filled[0] and len(above := rows[start - 1]) == len(rows[start]) > 1 and all(above):
        raise UserError(
            f"{path}, line {start + 1}: this looks like a header, but the line above like data.\n"
            "Delete what is above the header, or say dataset.header=false."
        )

    text = text[sum(len(line) + 1 for line in lines[:start]) :]
    text = text.lstrip("#% ") if headed else text
    skipped = sum(bool(line.strip()) for line in lines[:start])
    if "\n#" in text or "\n%" in text:
        text, comments = comment.subn("", text)
        skipped += comments
    if '"' in text:
        text = _well_quoted(text, separator, path, start + 1)
    names = [str(column) for column in range(1, len(rows[start]) + 2)]
    header = f"{separator.join(names)}\n"
    parse = partial(
        pl.read_csv, separator=separator, infer_schema=False, truncate_ragged_lines=True
    )
    is_tidy = text.isascii() and not any(mark in text for mark in {*' \t\v\f"'} - {separator})
    blocks = list(_blocks(text))[::-1]
    del text  # each block is freed as its cells are made
    cells = pl.concat([parse((header + blocks.pop()).encode()) for _ in range(len(blocks))])
    return Cells(cells, start + 1, separator, headed, skipped, is_tidy)


def _blocks(text: str) -> Iterator[str]:
    """Whole rows, a few at a time."""
    start = 0
    while start < len(text):
        stop = text.find("\n", start + _BLOCK_CHARACTERS) + 1 or len(text)
        quotes = text.count('"', start, stop)
        while quotes % 2:
            last, stop = stop, text.find("\n", stop) + 1 or len(text)
            quotes += text.count('"', last, stop)
        yield text[start:stop]
        start = stop


def _decoded(path: Path, encoding: str) -> str:
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        with opener(path, "rt", encoding=encoding) as file:
            pieces = list(islice(iter(lambda: file.read(_MOST_CHARACTERS // 64), ""), 65))
    except LookupError as error:
        raise UserError(f"dataset.encoding={encoding} is no encoding that Python knows.") from error
    except UnicodeError as error:
        with opener(path, "rt", encoding="utf-8", errors="replace") as file:
            line = next((number for number, row in enumerate(file, 1) if "\ufffd" in row), 1)
        raise UserError(
            f"{path}, line {line}: this is not {encoding} text.\nSave it as CSV in UTF-8, or name "
            "its encoding, such as dataset.encoding=cp1252, gb18030 or utf-16."
        ) from error
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise UserError(f"{path} is damaged or is not gzip: {error}") from error
    if len(pieces) > 64:
        raise UserError(f"{path} has over {_MOST_CHARACTERS:,} characters. Use Parquet.")
    return "".join(pieces).removeprefix("\ufeff")


def _sample(text: str) -> list[str]:
    """The leading comments, however many, and the first lines after them."""
    comments = re.match(r"(?:(?:[#%](?:[ #%].*)?)?\n)*+", text)
    count = _SAMPLE_LINES + (len(comments[0].splitlines()) if comments else 0)
    return [line[0].removesuffix("\n") for line in islice(re.finditer(r".*\n|.+", text), count)]


def _split(line: str, separator: str) -> list[str]:
    reader = csv.reader(io.StringIO(line[: csv.field_size_limit()]), delimiter=separator)
    return [cell.strip(' \t"') for cell in next(reader, [])]


def _separator(text: str, least_width: int, is_header: Callable[[list[str]], bool]) -> str:
    """A known header's, or the one that divides most lines, or a space if that is very few."""
    lines = [line.strip(" ") for line in _sample(text) if line.strip() and not _COMMENT.match(line)]
    for line, mark in product(lines[:_MOST_TITLE_LINES], _SEPARATORS):
        if len(cells := _split(line, mark)) > 1 and is_header(cells):
            return mark
    divided = {mark: sum(len(_split(line, mark)) > 1 for line in lines) for mark in _SEPARATORS}
    best = max(divided, key=divided.__getitem__)
    if 3 * divided[best] >= len(lines):
        return best
    return " " if least_width > 1 or " " in lines[0] else ","


def _single_spaced(text: str) -> str:
    text = text.replace("\t", " ")
    while "  " in text:
        text = text.replace("  ", " ")
    return text.replace("\n ", "\n").replace(" \n", "\n").strip(" ")


def _well_quoted(text: str, separator: str, path: Path, first_line: int) -> str:
    """Without spaces round its quoted cells. A stray quote would silently join lines."""
    mark, quoted = re.escape(separator), '"(?:[^"]++|"")*+"'
    if separator != " " and (' "' in text or '" ' in text):
        text = re.sub(f" *+({quoted}) *+| ++", lambda cell: cell[1] or cell[0], text)
    sound = re.match(f'(?:(?:{quoted}|[^"{mark}\n]*+)(?:[{mark}\n]|\\Z))*+', text)
    if sound and sound.end() < len(text):
        line = first_line + text.count("\n", 0, sound.end())
        column = len(_split(text[text.rfind("\n", 0, sound.end()) + 1 : sound.end()], separator))
        raise UserError(
            f"{path}, line {line}, column {max(column, 1)}: a quote is stray or never closed.\n"
            'A cell that holds a quote is written like "5"" disk".'
        )
    return text
