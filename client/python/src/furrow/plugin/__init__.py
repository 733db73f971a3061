"""Makes a function a classifier plugin."""

from furrow.plugin._classifier import serve_classifier
from furrow.plugin.v1.plugin_pb2 import ConfigureResponse, Topic
from furrow.v1.page_pb2 import Document, Verdict

__all__ = ["ConfigureResponse", "Document", "Topic", "Verdict", "serve_classifier"]
