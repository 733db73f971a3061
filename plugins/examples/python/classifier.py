#!/usr/bin/python3
"""A Furrow classifier to copy from. It accepts the articles that use the keywords three times or more.

It needs grpcio and protobuf (Debian: python3-grpcio, python3-protobuf), and the messages beside it.
Those come from protoc (Debian: protobuf-compiler, libprotobuf-dev):

    protoc -I proto --python_out=FOLDER proto/furrow/v1/*.proto proto/furrow/plugin/v1/*.proto
"""

import os
import re
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import grpc
from furrow.plugin.v1.classifier_pb2 import ClassifyRequest, ClassifyResponse
from furrow.plugin.v1.plugin_pb2 import (
    ConfigureRequest,
    ConfigureResponse,
    DescribeRequest,
    DescribeResponse,
)
from furrow.v1.page_pb2 import Verdict
from furrow.v1.plugin_pb2 import PLUGIN_KIND_CLASSIFIER, PluginInfo

ENOUGH = 3


class Classifier:
    def __init__(self) -> None:
        self.keywords: list[str] = []

    def describe(self, _request: DescribeRequest, _context: grpc.ServicerContext) -> DescribeResponse:
        return DescribeResponse(info=PluginInfo(kind=PLUGIN_KIND_CLASSIFIER, name="python-keywords", version="1.0"))

    def configure(self, request: ConfigureRequest, context: grpc.ServicerContext) -> ConfigureResponse:
        if not request.topic.keywords:
            context.abort(grpc.StatusCode.INVALID_ARGUMENT, "the Python classifier needs --keywords")
        self.keywords = [keyword.lower() for keyword in request.topic.keywords]
        return ConfigureResponse()

    def classify(self, request: ClassifyRequest, _context: grpc.ServicerContext) -> ClassifyResponse:
        text = f"{request.document.headline}\n{request.document.text}".lower()
        counts = {keyword: len(re.findall(rf"\b{re.escape(keyword)}", text)) for keyword in self.keywords}
        uses = sum(counts.values())
        matched = [keyword for keyword, count in counts.items() if count]
        verdict = Verdict(relevant=uses >= ENOUGH, relevance=uses / (uses + ENOUGH), matched_terms=matched)
        return ClassifyResponse(verdict=verdict)


def method(handle: Callable[[Any, grpc.ServicerContext], Any], request: Any) -> Any:
    return grpc.unary_unary_rpc_method_handler(handle, request.FromString, lambda reply: reply.SerializeToString())


def main() -> None:
    plugin = Classifier()
    services = {
        "furrow.plugin.v1.PluginService": {
            "Describe": method(plugin.describe, DescribeRequest),
            "Configure": method(plugin.configure, ConfigureRequest),
        },
        "furrow.plugin.v1.ClassifierService": {"Classify": method(plugin.classify, ClassifyRequest)},
    }
    server = grpc.server(
        ThreadPoolExecutor(4),
        handlers=[grpc.method_handlers_generic_handler(name, methods) for name, methods in services.items()],
        options=[("grpc.max_receive_message_length", 1 << 30)],
    )
    socket = os.path.join(tempfile.gettempdir(), f"furrow-plugin-{os.urandom(8).hex()}")
    os.umask(0o077)
    server.add_insecure_port(f"unix:{socket}")
    server.start()
    print(f"1|1|unix|{socket}|grpc", flush=True)
    os.read(int(os.environ["FURROW_LIFELINE_FD"]), 1)  # returns when the coordinator is gone
    server.stop(0)


if __name__ == "__main__":
    main()
