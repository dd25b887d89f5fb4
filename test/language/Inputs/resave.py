"""Writes the given files again under saved/FORM/, in each form that an editor may give them."""

import sys
from collections.abc import Callable
from pathlib import Path

FORMS: dict[str, Callable[[str], bytes]] = {
    "byte-order-mark": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "mixed-line-ends": lambda text: text.replace("\n", "\r\n", 2).encode(),
    "utf-16-little": lambda text: ("\ufeff" + text.replace("\n", "\r\n")).encode("utf-16-le"),
    "utf-16-big": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "tabs": lambda text: text.replace("\n  ", "\n\t").replace(" = ", "\t=\t").encode(),
    "blanks-at-line-ends": lambda text: text.replace("\n", " \t\n").encode(),
    "no-last-line-end": lambda text: text.rstrip("\n").encode(),
}

for form, encode in FORMS.items():
    folder = Path("saved", form)
    folder.mkdir(parents=True)
    for name in sys.argv[1:]:
        (folder / name).write_bytes(encode(Path(name).read_text(encoding="utf-8")))
