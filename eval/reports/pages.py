"""HTML pages from the templates beside this file. Every value that goes in is escaped."""

import urllib.parse
from collections.abc import Iterator
from typing import Any

import jinja2

from eval.reports.formatting import counted, in_percent, percent
from sandbox.shifts.conditions import find_shift


def _address(**parts: str | None) -> str:
    """The link to some episodes of a page, as its viewer reads it."""
    return "#" + urllib.parse.urlencode({key: value for key, value in parts.items() if value})


_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("eval.reports", "templates"),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters.update(percent=percent, in_percent=in_percent)
_TEMPLATES.globals.update(address=_address, counted=counted, find_shift=find_shift)


def page(template: str, **values: Any) -> Iterator[str]:
    for part in _TEMPLATES.get_template(template).generate(**values):
        yield part.encode(errors="replace").decode()  # a model can write half a character
