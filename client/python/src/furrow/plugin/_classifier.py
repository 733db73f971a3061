"""The services of a classifier, around the user's function."""

import sys
import traceback
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NoReturn, SupportsFloat, TypeVar

import grpc
from google.protobuf.message import Message

from furrow.plugin import _handshake
from furrow.plugin.v1.classifier_pb2 import ClassifyRequest, ClassifyResponse
from furrow.plugin.v1.plugin_pb2 import ConfigureRequest, ConfigureResponse, DescribeRequest, DescribeResponse, Topic
from furrow.v1.page_pb2 import Document, Verdict
from furrow.v1.plugin_pb2 import PLUGIN_KIND_CLASSIFIER, PluginInfo

Classify = Callable[[Document, Topic], Verdict | SupportsFloat]
Configure = Callable[[Topic], ConfigureResponse | None]
Request = TypeVar("Request", bound=Message)


def serve_classifier(
    classify: Classify, *, name: str = "", version: str = "1", configure: Configure | None = None, threads: int = 1
) -> NoReturn:
    """Runs this program as a classifier plugin. Call it within 10 seconds of the start.

    Args:
        classify: Judges a document by the crawl's topic, and alike each time. It returns a bool, or a relevance from
            0 to 1 that is on topic from 0.5, or a whole Verdict. If it raises, that page is set aside.
        name: Recorded in each article, with the version. Default: the program's file name.
        configure: Called before any document, with as much time as a page has. It may load a model, or refuse the
            topic with a ValueError. A topic's about, match and also are refused unless its reply takes them on.
        threads: How many calls of `classify` may run at once.
    """
    info = PluginInfo(kind=PLUGIN_KIND_CLASSIFIER, name=name or Path(sys.argv[0]).stem, version=version)
    topic = Topic()

    def on_configure(request: ConfigureRequest) -> ConfigureResponse:
        topic.CopyFrom(request.topic)
        reply = configure(topic) if configure else None
        return reply or ConfigureResponse()

    def on_classify(request: ClassifyRequest) -> ClassifyResponse:
        return ClassifyResponse(verdict=to_verdict(classify(request.document, topic)))

    methods = [
        method("PluginService", "Describe", DescribeRequest, lambda _request: DescribeResponse(info=info)),
        method("PluginService", "Configure", ConfigureRequest, on_configure, refusals=(ValueError,)),
        method("ClassifierService", "Classify", ClassifyRequest, on_classify),
    ]
    options = [("grpc.max_receive_message_length", 1 << 30)]
    _handshake.serve(grpc.server(ThreadPoolExecutor(threads), methods, options=options))


def method(
    service: str,
    name: str,
    request_type: type[Request],
    answer: Callable[[Request], Message],
    refusals: tuple[type[Exception], ...] = (),
) -> grpc.GenericRpcHandler:
    """Serves one method. An exception that is no refusal is a bug, whose traceback goes to the host's log."""

    def handle(request: Request, context: grpc.ServicerContext) -> bytes:
        try:
            return answer(request).SerializeToString()
        except refusals as refusal:
            context.abort(grpc.StatusCode.INVALID_ARGUMENT, str(refusal))
        except Exception as failure:
            traceback.print_exc()
            context.abort(grpc.StatusCode.UNKNOWN, f"{type(failure).__name__}: {failure!s:.500}")

    return grpc.method_handlers_generic_handler(
        f"furrow.plugin.v1.{service}", {name: grpc.unary_unary_rpc_method_handler(handle, request_type.FromString)}
    )


def to_verdict(result: object) -> Verdict:
    if isinstance(result, Verdict):
        return result
    if isinstance(result, SupportsFloat) and 0 <= (relevance := float(result)) <= 1:
        return Verdict(relevant=relevance >= 0.5, relevance=relevance)
    raise ValueError(f"the classifier returned {result!r:.80}: expected a bool, a number from 0 to 1, or a Verdict")
