"""The stream of articles, which outlasts its connections. It keeps the rules of the Go client's."""

import logging
import time
from collections.abc import Iterator
from contextlib import suppress

import grpc

from furrow._errors import translated
from furrow.v1.crawler_pb2 import AcknowledgeRequest, StreamArticlesRequest, StreamArticlesResponse
from furrow.v1.crawler_pb2_grpc import CrawlerServiceStub

log = logging.getLogger("furrow")

# The pause before another try doubles from the first to the longest, in seconds.
FIRST_PAUSE = 0.1
LONGEST_PAUSE = 2.0

# A reverse proxy may cut off just the call. Only gRPC's words tell that apart from a failure in the coordinator.
CUT_OFF = ("Received RST_STREAM", "Stream removed")


class Stream:
    """Articles with their cursors, from `Client.stream`. Each loop over it begins after the last that was handled."""

    def __init__(self, rpc: CrawlerServiceStub, request: StreamArticlesRequest) -> None:
        self._rpc = rpc
        self._request = request
        self._wants_progress = request.include_progress
        request.include_progress = True  # it keeps the position ahead of retention
        self._call: grpc.RpcContext | None = None
        self._stopped = False

    def stop(self) -> None:
        """Ends the loop once the present message is handled and acknowledged. A thread or a signal may call it."""
        self._stopped = True
        if self._call is not None:
            self._call.cancel()

    def __iter__(self) -> Iterator[StreamArticlesResponse]:
        retry = Retry()
        with translated():
            while not self._stopped:
                try:
                    yield from self._receive()
                    return
                except grpc.RpcError as failure:
                    if failure.code() == grpc.StatusCode.ABORTED:  # the consumer was reset
                        self._request.after = ""
                    elif not self._stopped:
                        retry.wait(failure)

    def _receive(self) -> Iterator[StreamArticlesResponse]:
        call = self._call = self._rpc.StreamArticles(self._request)
        try:
            while not self._stopped and (message := next(call, None)) is not None:
                cursor = message.cursor
                if message.HasField("article") or self._wants_progress:
                    yield message
                self._request.after = cursor
                if self._request.consumer:
                    self._acknowledge(AcknowledgeRequest(consumer=self._request.consumer, cursor=cursor))
        finally:
            call.cancel()

    def _acknowledge(self, request: AcknowledgeRequest) -> None:
        retry = Retry()
        try:
            while not self._stopped:
                try:
                    self._rpc.Acknowledge(request)
                    return
                except grpc.RpcError as failure:
                    retry.wait(failure)
        except (KeyboardInterrupt, SystemExit):
            self._acknowledge_briefly(request)
            raise
        self._acknowledge_briefly(request)

    def _acknowledge_briefly(self, request: AcknowledgeRequest) -> None:
        """Tries for a moment, so that a handled article is not delivered again after a stop."""
        with suppress(grpc.RpcError):
            self._rpc.Acknowledge(request, timeout=1, wait_for_ready=True)


class Retry:
    """The pauses between the tries of a call."""

    def __init__(self) -> None:
        self.pause = FIRST_PAUSE
        self.tried_at = time.monotonic()

    def wait(self, failure: grpc.RpcError) -> None:
        """Returns when it is time to try again, or raises a failure that another try would not mend."""
        if not is_interruption(failure):
            raise failure
        if time.monotonic() - self.tried_at > LONGEST_PAUSE:
            self.pause = FIRST_PAUSE
        if self.pause == FIRST_PAUSE:  # a mistyped address must not be silent
            log.warning("the stream is waiting for the coordinator: %s", failure.details())
        time.sleep(self.pause)
        self.pause = min(2 * self.pause, LONGEST_PAUSE)
        self.tried_at = time.monotonic()


def is_interruption(failure: grpc.RpcError) -> bool:
    match failure.code():
        case grpc.StatusCode.UNAVAILABLE | grpc.StatusCode.CANCELLED:
            return True
        case grpc.StatusCode.INTERNAL | grpc.StatusCode.UNKNOWN:
            return (failure.details() or "").startswith(CUT_OFF)
    return False
