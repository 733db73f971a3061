"""The keyword arguments that choose articles."""

from collections.abc import Mapping
from datetime import date, datetime, time, timedelta, timezone
from typing import Any, TypedDict

from furrow.v1.article_pb2 import ArticleFilter


class Filter(TypedDict, total=False):
    """The fields of ArticleFilter in article.proto. An article must pass all that are given.

    A timedelta is an age. A date begins at midnight UTC. A datetime without a zone is local, as elsewhere in Python.
    """

    crawl: str
    category: str
    site: str
    since: date | timedelta | None
    until: date | timedelta | None
    min_relevance: float
    include_duplicates: bool
    match: str
    language: str
    story: str
    first_reports: bool
    labels: Mapping[str, str]


def to_message(given: Filter) -> ArticleFilter:
    if unknown := given.keys() - Filter.__optional_keys__:
        raise TypeError(f"unknown argument {min(unknown)!r}; the filters are {', '.join(Filter.__annotations__)}")
    fields: dict[str, Any] = dict(given)
    for name in ("since", "until"):
        if fields.get(name) is not None:
            fields[name] = to_time(name, fields[name])
    return ArticleFilter(**fields)


def to_time(name: str, value: object) -> datetime:
    match value:
        case timedelta():
            return datetime.now(timezone.utc) - value
        case datetime():
            return datetime.fromtimestamp(value.timestamp(), timezone.utc)
        case date():
            return datetime.combine(value, time(), timezone.utc)
    raise TypeError(f"{name} is {value!r}: give a date, a datetime, or an age such as timedelta(days=7)")
