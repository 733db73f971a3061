"""The connection to a coordinator."""

import os
import ssl
from pathlib import Path
from typing import Any

import grpc

LARGEST_REPLY = 2**31 - 1

OPTIONS = [
    ("grpc.enable_http_proxy", 0),  # the environment's proxy is for crawling
    ("grpc.service_config_disable_resolution", 1),
    ("grpc.max_receive_message_length", LARGEST_REPLY),
    # Pings notice a connection that has died silently under an idle stream.
    ("grpc.keepalive_time_ms", 30_000),
    ("grpc.http2.ping_timeout_ms", 20_000),
    ("grpc.http2.max_pings_without_data", 0),
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 5_000),
    # A new client must not inherit another's pause before it connects again.
    ("grpc.use_local_subchannel_pool", 1),
]


def connect(
    address: str | None, token: str | None, tls: bool | None, tls_ca: str | os.PathLike[str] | None
) -> grpc.Channel:
    """Takes what is None from the environment, as the furrow command does."""
    address = address or variable("FURROW_SERVER") or "localhost:7433"
    token = variable("FURROW_TOKEN") if token is None else token.strip()
    if tls is not False:
        tls = tls or variable("FURROW_TLS").lower() not in ("", "0", "f", "false")
        tls_ca = tls_ca or variable("FURROW_TLS_CA")
    if address.startswith(("http://", "https://")):
        raise ValueError("give the HOST:PORT of furrowd's --listen, such as localhost:7433, and not a web URL")
    if not (token.isascii() and token.isprintable()):  # gRPC's own complaint would show the token
        raise ValueError("the token has a character that is not printable ASCII: copy it again")

    if tls or tls_ca:
        channel = grpc.secure_channel(address, grpc.ssl_channel_credentials(authorities(tls_ca)), OPTIONS)
    else:
        channel = grpc.insecure_channel(address, OPTIONS)
    metadata = [("furrow-max-reply-bytes", str(LARGEST_REPLY))]
    if token:
        metadata.append(("authorization", f"Bearer {token}"))
    return grpc.intercept_channel(channel, AddMetadata(metadata))


def variable(name: str) -> str:
    return os.environ.get(name, "").strip()


def authorities(file: str | os.PathLike[str] | None) -> bytes | None:
    """The certificates in the file, or else the system's. With None, gRPC trusts those that it comes with."""
    file = file or ssl.get_default_verify_paths().cafile
    if not file:
        return None
    pem = Path(file).read_bytes()
    if b"-----BEGIN CERTIFICATE-----" not in pem:
        raise ValueError(f"tls_ca: {file} holds no certificate in PEM form")
    return pem


class AddMetadata(
    grpc.UnaryUnaryClientInterceptor, grpc.UnaryStreamClientInterceptor, grpc.StreamStreamClientInterceptor
):
    """Sends metadata with every call. gRPC's call credentials would do so only over TLS."""

    def __init__(self, metadata: list[tuple[str, str]]) -> None:
        self.metadata = metadata

    def intercept(self, *call: Any, **_named: Any) -> Any:
        proceed, details, request = call
        return proceed(details._replace(metadata=[*(details.metadata or ()), *self.metadata]), request)

    intercept_unary_unary = intercept_unary_stream = intercept_stream_stream = intercept
