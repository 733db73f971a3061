import threading

import grpc
import pytest

import furrow
from furrow.v1.consumer_pb2 import DeleteConsumerRequest, ListConsumersRequest, ResetConsumerRequest
from furrow.v1.crawler_pb2 import DeleteCrawlRequest
from furrow.v1.mark_pb2 import MarkArticlesRequest


@pytest.fixture
def stored(client, web):
    """The headlines of four articles, in the stream's order."""
    web.crawl(client, "Oats", "Rye", "Figs", "Plums")
    return headlines(client.stream())


def headlines(messages):
    return [message.article.headline for message in messages]


def lag(client):
    return client.rpc.ListConsumers(ListConsumersRequest()).consumers[0].lag


def test_a_cursor_goes_on_after_its_article(client, stored):
    assert sorted(stored) == ["Figs", "Oats", "Plums", "Rye"]
    assert headlines(client.stream(after=next(iter(client.stream())).cursor)) == stored[1:]


def test_relations_come_on_request(client, stored):
    assert not any(message.relations.story for message in client.stream())
    assert [bool(message.relations.story) for message in client.stream(include_relations=True)] == [True] * 4


def test_the_article_at_which_a_loop_breaks_or_raises_comes_again(client, stored):
    stream = client.stream(consumer="mine")
    for message in stream:
        if message.article.headline == stored[1]:
            break
    assert lag(client) == 3
    with pytest.raises(ZeroDivisionError):
        [1 / (message.article.headline != stored[2]) for message in stream]
    assert headlines(client.stream(consumer="mine")) == stored[2:]
    assert headlines(client.stream(consumer="mine")) == []


def test_stop_acknowledges_the_present_article(client, stored):
    stream = client.stream(consumer="mine", follow=True)
    for _ in stream:
        stream.stop()
    assert headlines(client.stream(consumer="mine")) == stored[1:]


def test_stop_ends_an_idle_stream_from_another_thread(client, stored):
    stream = client.stream(follow=True)
    for message in stream:
        if message.article.headline == stored[-1]:
            threading.Timer(0.1, stream.stop).start()
    assert message.article.headline == stored[-1]


def test_an_interrupt_does_not_lose_an_acknowledgement(client, stored, monkeypatch):
    def interrupted(_request):
        monkeypatch.undo()
        raise KeyboardInterrupt

    monkeypatch.setattr(client.rpc, "Acknowledge", interrupted)
    with pytest.raises(KeyboardInterrupt):
        list(client.stream(consumer="mine"))
    assert lag(client) == 3


@pytest.mark.parametrize("consumer", ["", "mine"])
def test_crashes_of_the_coordinator_leave_no_gap_and_no_repeat(client, coordinator, web, stored, consumer, caplog):
    def restart_and_crawl(headline):
        coordinator.start()
        with furrow.Client(coordinator.address) as other:
            web.crawl(other, headline)

    stream, got, restart = client.stream(consumer=consumer, follow=True), [], None
    for message in stream:
        got.append(message.article.headline)
        if news := {2: "Leeks", 5: "Peas"}.get(len(got)):
            if restart:
                restart.join()
            coordinator.kill()
            restart = threading.Timer(0.3, restart_and_crawl, [news])
            restart.start()
        if len(got) == 6:
            stream.stop()
    restart.join()
    assert got == [*stored, "Leeks", "Peas"]
    assert "waiting for the coordinator" in caplog.text
    assert not consumer or lag(client) == 0


def test_a_consumer_that_is_reset_goes_on_from_its_new_position(client, stored):
    got = []
    for message in client.stream(consumer="mine"):
        got.append(message.article.headline)
        if len(got) == 2:
            client.rpc.ResetConsumer(ResetConsumerRequest(name="mine"))
    assert got == stored[:2] + stored


def test_a_consumer_that_is_deleted_ends_its_stream(client, stored):
    with pytest.raises(furrow.Error) as raised:
        [client.rpc.DeleteConsumer(DeleteConsumerRequest(name="mine")) for _ in client.stream(consumer="mine")]
    assert raised.value.code == grpc.StatusCode.NOT_FOUND


def test_progress_marks_are_acknowledged_and_shown_only_on_request(client, stored):
    assert headlines(client.stream(consumer="mine", match=stored[0])) == stored[:1]
    assert lag(client) == 0
    marked = client.stream(match=stored[0], include_progress=True)
    assert [message.HasField("article") for message in marked] == [True, False]
    with pytest.raises(furrow.Error) as raised:
        list(client.stream(consumer="mine"))
    assert (raised.value.cause, raised.value.metadata["consumer"]) == ("OTHER_FILTER", "mine")


def test_retractions_keep_a_copy_of_the_archive_right(client, stored):
    copy = {}

    def catch_up():
        for message in client.stream(consumer="copy", include_changes=True):
            if message.kind == furrow.EVENT_KIND_RETRACTED:
                copy.pop(message.article.uid, None)
            else:
                copy[message.article.uid] = message.article.headline
        return list(copy.values())

    assert catch_up() == stored
    first, *others = (article.id for article in client.articles())
    client.rpc.MarkArticles(MarkArticlesRequest(crawl="farm", irrelevant=[first], relevant=others))
    assert catch_up() == stored[1:]
    client.rpc.DeleteCrawl(DeleteCrawlRequest(name="farm"))
    assert catch_up() == []


def test_a_stream_does_not_wait_on_a_closed_client(client, stored):
    with pytest.raises(ValueError, match="closed"):
        [client.close() for _ in client.stream(follow=True)]
