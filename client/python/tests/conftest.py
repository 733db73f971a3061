"""The tests use the installed package, and the programs that `make build` has put in bin."""

import os
import tempfile

import pytest
from servers import ROOT, Coordinator, Web

import furrow


@pytest.fixture(autouse=True)
def environment(monkeypatch):
    for name in list(os.environ):
        if name.startswith("FURROW"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("FURROW_MODEL", "off")
    monkeypatch.setenv("PATH", str(ROOT / "bin"), prepend=os.pathsep)


@pytest.fixture
def web():
    with Web() as web:
        yield web


@pytest.fixture
def start(web):
    """Starts a coordinator with more flags."""
    started = []
    with tempfile.TemporaryDirectory() as folder:

        def start(*flags):
            started.append(Coordinator("--db", f"{folder}/{len(started)}.db", "--proxy", web.url, *flags))
            started[-1].start()
            return started[-1]

        yield start
        for coordinator in started:
            coordinator.kill()


@pytest.fixture
def coordinator(start):
    return start()


@pytest.fixture
def client(coordinator):
    with furrow.Client(coordinator.address) as client:
        yield client
