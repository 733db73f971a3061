"""Failed calls."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import grpc
from google.rpc.error_details_pb2 import BadRequest, ErrorInfo
from google.rpc.status_pb2 import Status

MENDS = {
    grpc.StatusCode.UNAVAILABLE: "no coordinator answers: start furrowd, or correct the address, tls or tls_ca ({})",
    grpc.StatusCode.UNAUTHENTICATED: "the coordinator needs one of its tokens, as token= or in FURROW_TOKEN ({})",
}


class Error(Exception):
    """A call that failed. Its message may change from release to release, so act on these:

    Attributes:
        code: gRPC's status code.
        cause: The name of a Cause in problem.proto without its prefix, such as "CRAWL_NOT_FOUND", or empty.
        field: The request's field that is at fault, or empty.
        metadata: The particulars that the cause lists, such as "oldest_cursor".
    """

    def __init__(self, message: str, code: grpc.StatusCode = grpc.StatusCode.UNKNOWN) -> None:
        super().__init__(message)
        self.code = code
        self.cause = ""
        self.field = ""
        self.metadata: dict[str, str] = {}

    @classmethod
    def of(cls, failure: grpc.RpcError) -> "Error":
        """Reads what a call of `Client.rpc` has raised."""
        error = cls(MENDS.get(failure.code(), "{}").format(failure.details()), failure.code())
        trailers: Any = failure.trailing_metadata() or ()
        error._add_details(Status.FromString(dict(trailers).get("grpc-status-details-bin", b"")))
        return error

    def _add_details(self, status: Status) -> None:
        for detail in status.details:
            if detail.Unpack(bad_request := BadRequest()):
                for violation in bad_request.field_violations:
                    self.field = violation.field
            elif detail.Unpack(info := ErrorInfo()):
                self.cause = info.reason
                self.metadata = dict(info.metadata)
                self.field = self.metadata.pop("field", self.field)


@contextmanager
def translated() -> Iterator[None]:
    """Raises an Error in place of gRPC's own."""
    try:
        yield
    except grpc.RpcError as failure:
        raise Error.of(failure) from None
