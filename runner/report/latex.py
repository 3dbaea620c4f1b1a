"""The report as a LaTeX document, whose tables need only booktabs and graphicx."""

import unicodedata
from collections.abc import Sequence

from runner.report.layout import Entry, Sheet, legend
from runner.report.text import marked

_MARKS = {"best": r"\textbf{{{}}}", "tied": r"\underline{{{}}}", "untested": r"{}$^?$"}
_SIGNS = {sign: f"\\{sign}" for sign in "#$%&_{}"} | {
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}",
    "<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "]": "{]}",
    "*": "{*}", "-": "{-}", "`": r"\textasciigrave{}", "±": r"$\pm$", "≥": r"$\geq$",
}  # fmt: skip
_LAST_LATIN = "ž"
_NOT_IN_PDFLATEX = "ĦħĸĿŀŉŦŧ"

_DOCUMENT = r"""\documentclass{article}
\usepackage[T1]{fontenc}
\usepackage{booktabs, graphicx}
\begin{document}
%s\end{document}
"""
_TABLE = r"""
\begin{table}[!ht]
\centering
\caption{%(caption)s}
\medskip
\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{\begin{tabular}{%(columns)s}
\toprule
%(header)s\midrule
%(rows)s\bottomrule
\end{tabular}}
\end{table}

%(notes)s\clearpage
"""


def latex(sheets: Sequence[Sheet]) -> str:
    return _DOCUMENT % "".join(map(_table, sheets))


def _table(sheet: Sheet) -> str:
    def line(cells: Sequence[str]) -> str:
        return " & ".join(cells) + " \\\\\n"

    has_scores = any(entry.detail for row in sheet.rows for entry in row)
    key = legend("Bold", "Underlined", "Question mark") * has_scores
    counts = {entry.detail.partition(",")[0] for row in sheet.rows for entry in row} - {""}
    said_once = counts.pop() if len(counts) == 1 else ""
    rows = [
        [e._replace(detail=e.detail.removeprefix(said_once).lstrip(", ")) for e in row]
        for row in sheet.rows
    ]
    return _TABLE % {
        "caption": _escaped(f"{', '.join(filter(None, [sheet.title, said_once]))}. {key}"),
        "columns": "l" * len(sheet.header),
        "header": line(list(map(_escaped, sheet.header))),
        "rows": "".join(line(list(map(_entry, row))) for row in rows),
        "notes": "".join(f"\\noindent {_escaped(note)}\n\n" for note in sheet.notes),
    }


def _entry(entry: Entry) -> str:
    return marked(entry._replace(text=_escaped(entry.text), detail=_escaped(entry.detail)), _MARKS)


def _escaped(text: str) -> str:
    """A character that pdfLaTeX has no glyph for is given by its code point."""

    def written(sign: str) -> str:
        if sign in _SIGNS:
            return _SIGNS[sign]
        is_known = sign.isprintable() and sign <= _LAST_LATIN and sign not in _NOT_IN_PDFLATEX
        return sign if is_known else f"{{[U+{ord(sign):04X}]}}"

    return "".join(map(written, unicodedata.normalize("NFC", " ".join(text.split()))))
