import pickle
import sqlite3
import time
from contextlib import closing
from datetime import date, datetime, timedelta, timezone

import grpc
import pytest
from servers import HOME, free_address

import furrow
from furrow import _client
from furrow.v1.article_pb2 import ArticleFilter
from furrow.v1.reason_pb2 import REASON_UNSPECIFIED


def headlines(articles):
    return sorted(article.headline for article in articles)


def test_lists_page_by_themselves(client, web, monkeypatch):
    monkeypatch.setattr(_client, "LARGEST_PAGE", 3)
    names = ["Oats", "Rye", "Figs", "Plums", "Leeks", "Peas", "Yams"]
    web.crawl(client, *(f"{name} harvest" for name in names))
    wanted = sorted(f"{name} harvest" for name in names)

    articles = list(client.articles())
    assert headlines(articles) == wanted
    assert list(client.articles(newest_first=True, limit=4)) == articles[::-1][:4]
    assert client.article(articles[2].id) == articles[2]
    assert headlines(result.article for result in client.search("harvests")) == wanted
    assert len(list(client.search("harvest", limit=5))) == 5
    assert [story.rank for story in client.stories()] == [1, 2, 3, 4, 5, 6, 7]
    assert headlines(client.stories()) == wanted
    assert list(client.stories(by_publication=True)) == []


def test_a_question_needs_only_one_of_its_words(client, web):
    web.crawl(client, "Oats are dear", "Rye is cheap")
    assert list(client.search("oats zebra")) == []
    assert [result.article.headline for result in client.search(about="oats zebra")] == ["Oats are dear"]


def test_times_are_dates_ages_or_local(client, web, monkeypatch):
    web.publish("Noon", date="2020-03-01T12:00:00Z")
    web.publish("Lately", date=(datetime.now(timezone.utc) - timedelta(days=2)).isoformat(timespec="seconds"))
    web.crawl(client)
    assert headlines(client.articles(since=timedelta(days=3), until=None)) == ["Lately"]
    assert headlines(client.articles(since=date(2020, 3, 1), until=date(2020, 3, 2))) == ["Noon"]
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "EAST-9")
        time.tzset()
        before, after = (headlines(client.articles(until=datetime(2020, 3, 1, hour))) for hour in (20, 22))  # noqa: DTZ001
    time.tzset()
    assert (before, after) == ([], ["Noon"])


def test_every_filter_of_the_api_is_an_argument():
    assert furrow.Filter.__annotations__.keys() == set(ArticleFilter.DESCRIPTOR.fields_by_name)


@pytest.mark.parametrize(
    ("filters", "complaint"), [({"sight": "a.test"}, "'sight'.* site"), ({"since": "7d"}, "since is '7d'.*timedelta")]
)
def test_a_mistaken_filter_is_named_at_once(filters, complaint):
    with furrow.Client(free_address()) as client, pytest.raises(TypeError, match=complaint):
        client.articles(**filters)


def test_a_reply_over_four_megabytes_comes_whole(client, web):
    web.publish("Long", paragraphs=24_000)
    web.crawl(client, topic="any", max_page_bytes=20 << 20)
    for article in (*client.articles(), *(message.article for message in client.stream())):
        assert len(article.text) > 4 << 20
        assert not article.truncated_fields
    assert article.headline == "Long"


def test_errors_carry_the_cause(client):
    with pytest.raises(furrow.Error, match="nowhere") as raised:
        list(client.articles(crawl="nowhere"))
    error = pickle.loads(pickle.dumps(raised.value))  # as between the processes of a pool
    assert (error.code, error.cause) == (grpc.StatusCode.NOT_FOUND, "CRAWL_NOT_FOUND")

    with pytest.raises(furrow.Error) as raised:
        list(client.search("oats", min_relevance=7))
    assert (raised.value.code, raised.value.field) == (grpc.StatusCode.INVALID_ARGUMENT, "filter.min_relevance")

    with pytest.raises(grpc.RpcError) as raised:
        client.rpc.StartCrawl(furrow.CrawlSettings(topic="any"))
    error = furrow.Error.of(raised.value)
    assert (error.cause, error.field, error.metadata) == ("NO_SEEDS", "seeds", {})


def test_read_answers_each_url_in_order_and_stores_nothing(client, web):
    urls = [web.publish("Wheat and more wheat"), f"{HOME}/gone", web.publish("A concert")]
    settings = furrow.CrawlSettings(keywords=["wheat"], delay=timedelta(0))
    with closing(sqlite3.connect(":memory:")) as database:  # its cursors work in one thread only
        rows = database.execute("VALUES (?), (?), (?)", urls)
        wheat, gone, concert = client.read((url for (url,) in rows), settings)
    assert [wheat.url, gone.url, concert.url] == urls
    assert (wheat.article.headline, wheat.relevant, wheat.error) == ("Wheat and more wheat", True, "")
    assert (concert.article.headline, concert.relevant) == ("A concert", False)
    assert "404" in gone.error
    assert gone.reason != REASON_UNSPECIFIED
    assert list(client.articles()) == []


def test_read_takes_one_url_or_none_or_many(client, web):
    settings = furrow.CrawlSettings(delay=timedelta(0))
    urls = [web.publish(f"Number {n}") for n in range(250)]
    assert [page.article.headline for page in client.read(urls[0], settings)] == ["Number 0"]
    assert list(client.read([])) == []
    assert [page.article.url for page in client.read(urls, settings)] == urls
