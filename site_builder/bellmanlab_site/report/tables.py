"""Read a teacher's own table, as a spreadsheet or a learning platform saves it."""

import codecs
import csv
import io
import re
import unicodedata
from pathlib import Path

from python_calamine import CalamineError, CalamineWorkbook

from bellmanlab.errors import InputError

MAX_BYTES = 50_000_000
WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")

Rows = list[tuple[int, list[str]]]  # each with its line


def heading(cell: str) -> str:
    """The same for `ID number`, `id_number` and `IDnumber:`."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", cell)).casefold()


def cell_text(cell: object) -> str:
    """Without what a spreadsheet adds: `.0` after a whole number, and the `'` or `="…"` that keeps one as text."""
    text = str(int(cell)) if isinstance(cell, float) and cell.is_integer() else str(cell)
    text = re.sub(r"^(\d+)\.0$", r"\1", re.sub("[\u200b\u200e\u200f\ufeff]", "", text).strip())
    return re.sub(r"""^="(.*)"$|^'(.*)$""", r"\1\2", text, flags=re.DOTALL).strip()


def workbook_rows(content: bytes) -> Rows:
    try:
        sheet = CalamineWorkbook.from_filelike(io.BytesIO(content)).get_sheet_by_index(0, load_merged_cells=False)
    except CalamineError:
        raise InputError("this workbook cannot be opened", "Save it again, as .xlsx or .csv.") from None
    return [(line, list(map(cell_text, row))) for line, row in enumerate(sheet.to_python(skip_empty_area=False), 1)]


def text_rows(content: bytes, encoding: str) -> Rows:
    tried = ["utf-16"] if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else ["utf-8-sig", encoding]
    for each in tried:
        try:
            text = content.decode(each)
            break
        except UnicodeError as error:
            line = content.count(b"\n", 0, getattr(error, "start", 0)) + 1
    else:
        hint = "Name its encoding, such as --encoding gbk or --encoding cp1252, or save it as CSV UTF-8."
        raise InputError(f"this is not {tried[-1]} text", hint, line=line)
    opening = re.sub(r'"[^"]*"', "", text[:4000])
    delimiter = max("\t,;，", key=opening.count)
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=True)
    rows: Rows = []
    try:
        rows.extend((reader.line_num, list(map(cell_text, row))) for row in reader)
    except csv.Error as error:
        line = rows[-1][0] + 1 if rows else 1
        raise InputError(f"this row cannot be read: {error}", "Check its quotation marks.", line=line) from None
    return rows


def read_rows(path: Path, encoding: str) -> Rows:
    """The rows that are not empty, of a workbook's first sheet or of a text table."""
    if not path.is_file():
        raise InputError("there is no such file", "Check the path.")
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"this file is larger than {MAX_BYTES // 10**6} MB", "Give the table of one class.")
    content = path.read_bytes()
    rows = workbook_rows(content) if content.startswith(WORKBOOK_STARTS) else text_rows(content, encoding)
    return [(line, cells) for line, cells in rows if any(cells)]
