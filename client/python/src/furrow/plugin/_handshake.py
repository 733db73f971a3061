"""A plugin's life: the handshake with its host, and its end."""

import os
import sys
import tempfile
from pathlib import Path
from typing import NoReturn

import grpc


def serve(server: grpc.Server) -> NoReturn:
    """Serves until the host is gone, and then ends the process."""
    lifeline = os.environ.get("FURROW_LIFELINE_FD")
    if lifeline is None:
        sys.exit(f"This is a Furrow plugin. Try it with `furrow plugins check {sys.argv[0]}`.")
    socket = Path(tempfile.gettempdir(), f"furrow-plugin-{os.urandom(8).hex()}")
    umask = os.umask(0o077)  # other users must not call it
    server.add_insecure_port(f"unix:{socket}")
    server.start()
    os.umask(umask)

    # Standard output is for this line alone. Whatever is printed, or waits in the buffer, goes to the host's log.
    host = os.dup(1)
    os.dup2(2, 1)
    os.write(host, f"1|1|unix|{socket}|grpc\n".encode())
    sys.stdout.flush()
    sys.stdout = sys.stderr

    os.read(int(lifeline), 1)
    socket.unlink(missing_ok=True)
    os._exit(0)  # an ordinary exit would wait for a call that hangs
