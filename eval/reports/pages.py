"""HTML pages from the templates beside this file. Every value that goes in is escaped."""

import functools
import urllib.parse
from collections.abc import Iterator
from typing import Any

import jinja2

from eval.reports.table import percent
from eval.reports.words import counted, in_percent
from sandbox.shifts.conditions import words_for


def _address(**parts: str | None) -> str:
    """The link to some episodes of a page, as its viewer reads it."""
    return "#" + urllib.parse.urlencode({key: value for key, value in parts.items() if value})


@functools.cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("eval.reports", "templates"),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(percent=percent)
    environment.globals.update(
        address=_address, counted=counted, in_percent=in_percent, words_for=words_for
    )
    return environment


def page(template: str, **values: Any) -> Iterator[str]:
    for part in _environment().get_template(template).generate(**values):
        yield part.encode(errors="replace").decode()  # a model can write half a character
