"""A reverse proxy can end one call in ways that a gRPC server never does."""

import socket
import struct
import threading
from contextlib import contextmanager, suppress
from itertools import islice

import grpc
import pytest
from h2.config import H2Configuration
from h2.connection import H2Connection
from h2.errors import ErrorCodes
from h2.events import DataReceived

import furrow
from furrow.v1.crawler_pb2 import StreamArticlesRequest


@contextmanager
def one_article_a_call(end):
    """Gives the client of a server that sends the article after the cursor, and then ends the call as it is told."""

    def serve():
        peer, _ = listener.accept()
        http = H2Connection(H2Configuration(client_side=False))
        http.initiate_connection()
        with peer, suppress(ConnectionError):
            while data := peer.recv(65536):
                for event in http.receive_data(data):
                    if isinstance(event, DataReceived) and event.data:
                        cursor = StreamArticlesRequest.FromString(event.data[5:]).after + "x"
                        message = furrow.StreamArticlesResponse(cursor=cursor, article={}).SerializeToString()
                        http.send_headers(event.stream_id, [(":status", "200"), ("content-type", "application/grpc")])
                        http.send_data(event.stream_id, struct.pack(">?I", False, len(message)) + message)
                        end(http, event.stream_id)
                peer.sendall(http.data_to_send())

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=serve, daemon=True).start()
        with furrow.Client(f"127.0.0.1:{listener.getsockname()[1]}") as client:
            yield client


ENDINGS = {
    "reset": lambda http, call: http.reset_stream(call, ErrorCodes.INTERNAL_ERROR),
    "reset without an error": lambda http, call: http.reset_stream(call),
    "no trailers": lambda http, call: http.end_stream(call),
    "half a message": lambda http, call: http.send_data(call, struct.pack(">?I", False, 99) + b"..", end_stream=True),
}


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_call_that_is_cut_off_is_made_again(ending):
    with one_article_a_call(ENDINGS[ending]) as client:
        assert [message.cursor for message in islice(client.stream(), 3)] == ["x", "xx", "xxx"]


def test_the_coordinators_own_failure_ends_a_stream():
    def fail(http, call):
        http.send_headers(call, [("grpc-status", "13"), ("grpc-message", "the disk is broken")], end_stream=True)

    with one_article_a_call(fail) as client, pytest.raises(furrow.Error, match="disk") as raised:
        list(islice(client.stream(), 3))
    assert raised.value.code == grpc.StatusCode.INTERNAL
