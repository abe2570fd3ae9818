"""marks.csv."""

import csv
import io
import re

from .marks import Row, number
from .scheme import Scheme
from .uploads import plain_text

# Also after a semicolon, at which a spreadsheet in much of Europe starts a new cell.
_FORMULA = re.compile(r"""(^|;)(?=[\s"]*[=+\-@＝＋－＠])""")


def marks_csv(scheme: Scheme, rows: list[Row]) -> bytes:
    table = [
        [
            *("Student", "ID", "Typed name"),
            *(question.name for question in scheme.questions),
            *("Total", "Out of", "Late", "Saved (UTC)", "Notes"),
        ]
    ]
    for row in rows:
        student = row.student
        table.append(
            [
                *(student.name, student.platform_id, student.typed_name),
                *(number(row.points(question)) for question in scheme.questions),
                *(number(row.total(scheme)), number(scheme.points)),
                "late" if student.late else "",
                f"{student.saved:%Y-%m-%d %H:%M}" if student.saved else "",
                " ".join(row.notes),
            ]
        )
    text = io.StringIO()
    csv.writer(text).writerows(
        [_FORMULA.sub(r"\1'", plain_text(x)) for x in line] for line in table
    )
    # Without the byte order mark, Excel misreads every name that is not in ASCII.
    return text.getvalue().encode("utf-8-sig")
