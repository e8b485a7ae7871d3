"""HTML pages from the templates beside this file. Every value that goes in is escaped."""

import functools
import json
from collections.abc import Iterator
from typing import Any

import jinja2

from eval.reports.table import percent


def _as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


@functools.cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("eval.reports", "templates"),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(percent=percent, text=_as_text)
    return environment


def page(template: str, **values: Any) -> Iterator[str]:
    for part in _environment().get_template(template).generate(**values):
        yield part.encode(errors="replace").decode()  # a model can write half a character
