"""The calls that most programs need."""

import os
from collections.abc import Iterable, Iterator
from itertools import islice

from typing_extensions import Self, Unpack

from furrow._channel import connect
from furrow._errors import translated
from furrow._filter import Filter, to_message
from furrow._stream import Stream
from furrow.v1.archive_pb2 import SearchArticlesRequest, SearchResult
from furrow.v1.article_pb2 import Article
from furrow.v1.crawl_pb2 import CrawlSettings
from furrow.v1.crawler_pb2 import GetArticleRequest, ListArticlesRequest, StreamArticlesRequest
from furrow.v1.crawler_pb2_grpc import CrawlerServiceStub
from furrow.v1.digest_pb2 import DigestStory, GetDigestRequest
from furrow.v1.read_pb2 import ReadPagesRequest, ReadPagesResponse

LARGEST_PAGE = 1000


class Client:
    """A connection to one coordinator, made when it is first used. Threads may share it.

    Its iterators fetch as they go, and raise `furrow.Error`. Their keyword arguments include those of `furrow.Filter`.

    Attributes:
        rpc: Every call of furrow.v1.CrawlerService. These raise `grpc.RpcError`, which `furrow.Error.of` reads.
    """

    def __init__(
        self,
        address: str | None = None,
        *,
        token: str | None = None,
        tls: bool | None = None,
        tls_ca: str | os.PathLike[str] | None = None,
    ) -> None:
        """
        Args:
            address: HOST:PORT or unix:PATH. Default: FURROW_SERVER, or else localhost:7433.
            token: A bearer token. Add TLS unless the way to the coordinator is private. Default: FURROW_TOKEN.
            tls: Whether to connect over TLS, trusting the system's authorities. Default: FURROW_TLS.
            tls_ca: Connects over TLS, trusting the authority in this PEM file. Default: FURROW_TLS_CA.
        """
        self._channel = connect(address, token, tls, tls_ca)
        self.rpc = CrawlerServiceStub(self._channel)

    def close(self) -> None:
        """Ends the connection and the calls on it."""
        self._channel.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()

    def article(self, id: str) -> Article:
        """Returns a stored article."""
        with translated():
            return self.rpc.GetArticle(GetArticleRequest(id=id)).article

    def articles(
        self, *, newest_first: bool = False, limit: int | None = None, **filters: Unpack[Filter]
    ) -> Iterator[Article]:
        """Yields the stored articles, in the order in which they were stored."""
        size = min(limit or LARGEST_PAGE, LARGEST_PAGE)
        request = ListArticlesRequest(filter=to_message(filters), newest_first=newest_first, page_size=size)
        return islice(self._articles(request), limit)

    def _articles(self, request: ListArticlesRequest) -> Iterator[Article]:
        while True:
            with translated():
                page = self.rpc.ListArticles(request)
            yield from page.articles
            if not page.next_page_token:
                return
            request.page_token = page.next_page_token

    def search(
        self, query: str = "", *, about: str = "", limit: int | None = None, **filters: Unpack[Filter]
    ) -> Iterator[SearchResult]:
        """Yields the articles that match, the best first.

        Args:
            query: Words that must all occur, with the operators of `furrow search`.
            about: A question in place of the query. An article need have only one of its words.
        """
        size = min(limit or 20, LARGEST_PAGE)  # most callers want only the first few
        request = SearchArticlesRequest(query=query, about=about, filter=to_message(filters), page_size=size)
        return islice(self._search(request), limit)

    def _search(self, request: SearchArticlesRequest) -> Iterator[SearchResult]:
        while True:
            with translated():
                page = self.rpc.SearchArticles(request)
            yield from page.results
            if not page.next_page_token:
                return
            request.page_token = page.next_page_token
            request.page_size = min(4 * request.page_size, LARGEST_PAGE)

    def stories(
        self, *, by_publication: bool = False, limit: int | None = None, **filters: Unpack[Filter]
    ) -> Iterator[DigestStory]:
        """Yields the stories of a period as `furrow digest` ranks them: first those that the most outlets have.

        The period is the last day, unless `since` or `until` is given. They bound the time of delivery, or with
        `by_publication` that of publication.
        """
        size = min(limit or LARGEST_PAGE, LARGEST_PAGE)
        request = GetDigestRequest(filter=to_message(filters), by_publication=by_publication, limit=size)
        return islice(self._stories(request), limit)

    def _stories(self, request: GetDigestRequest) -> Iterator[DigestStory]:
        while True:
            with translated():
                digest = self.rpc.GetDigest(request).digest
            stories = [story for section in digest.sections for story in section.stories]
            yield from sorted(stories, key=lambda story: story.rank)
            request.offset += len(stories)
            if not stories or request.offset >= digest.story_count:
                return
            # The period would otherwise move with the clock, and shift the pages.
            request.filter.since.CopyFrom(digest.since)
            request.filter.until.CopyFrom(digest.until)

    def read(self, urls: str | Iterable[str], settings: CrawlSettings | None = None) -> Iterator[ReadPagesResponse]:
        """Fetches and extracts pages now, and stores nothing. Yields the `article` or `error` of each URL, in order.

        Args:
            urls: One or several. All are taken before the first is fetched.
            settings: A topic to judge `relevant` by, and how to fetch and extract.
        """
        # gRPC would iterate in a thread of its own, which hides exceptions and breaks a database's cursor.
        waiting = iter([urls] if isinstance(urls, str) else urls)
        requests = [ReadPagesRequest(settings=settings)]
        while batch := list(islice(waiting, 100)):
            requests.append(ReadPagesRequest(urls=batch))
        return self._read(requests)

    def _read(self, requests: list[ReadPagesRequest]) -> Iterator[ReadPagesResponse]:
        call = self.rpc.ReadPages(iter(requests))
        try:
            with translated():
                yield from call
        finally:
            call.cancel()

    def stream(
        self,
        *,
        consumer: str = "",
        after: str = "",
        follow: bool = False,
        include_changes: bool = False,
        include_progress: bool = False,
        include_relations: bool = False,
        distinct_urls: bool = False,
        **filters: Unpack[Filter],
    ) -> Stream:
        """Returns articles with their cursors, in order, for a loop.

        When the connection breaks it waits for the coordinator, and goes on with no gap and no repeat.

        Args:
            consumer: A name under which the coordinator keeps the position. Each message is acknowledged when the
                next is asked for, so the one at which a loop breaks or raises comes again. If the consumer is reset
                meanwhile, the stream goes on from its new position.
            after: The cursor of the last message handled. Default: the consumer's position, or else the beginning.
            follow: Whether to wait for new articles once the stored ones are sent.
            include_changes: Whether updates and retractions come too. A message's `kind` tells them apart.
            include_progress: Whether cursors without an article come too, for a reader that keeps its own.
            include_relations: Whether messages name their article's story, and the original that it copies.
            distinct_urls: Whether to leave out an article whose URL another crawl has delivered.
        """
        request = StreamArticlesRequest(
            consumer=consumer,
            after=after,
            follow=follow,
            include_changes=include_changes,
            include_progress=include_progress,
            include_relations=include_relations,
            distinct_urls=distinct_urls,
            filter=to_message(filters),
        )
        return Stream(self.rpc, request)
