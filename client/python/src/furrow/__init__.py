"""The client of a Furrow coordinator. `furrow.v1` has every message of the API, and `furrow.plugin` makes plugins."""

from furrow._client import Client
from furrow._errors import Error
from furrow._filter import Filter
from furrow._stream import Stream
from furrow.v1.archive_pb2 import SearchResult
from furrow.v1.article_pb2 import EVENT_KIND_NEW, EVENT_KIND_RETRACTED, EVENT_KIND_UPDATED, Article
from furrow.v1.crawl_pb2 import CrawlSettings
from furrow.v1.crawler_pb2 import StreamArticlesResponse
from furrow.v1.digest_pb2 import DigestStory
from furrow.v1.read_pb2 import ReadPagesResponse

__all__ = [
    "EVENT_KIND_NEW",
    "EVENT_KIND_RETRACTED",
    "EVENT_KIND_UPDATED",
    "Article",
    "Client",
    "CrawlSettings",
    "DigestStory",
    "Error",
    "Filter",
    "ReadPagesResponse",
    "SearchResult",
    "Stream",
    "StreamArticlesResponse",
]
