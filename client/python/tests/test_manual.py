"""Runs the code of docs/python.md. The package is installed already."""

import os
import re
import signal
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

from servers import ROOT, free_address, wait_for


def test_the_manual_leads_from_nothing_to_a_stream(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    web, coordinator = free_address(), free_address()
    page = (ROOT / "docs/python.md").read_text().replace("localhost:7470", web).replace("localhost:7433", coordinator)
    blocks = re.findall(r"```(?:sh|python|text)\n(.*?)```", page, re.DOTALL)
    _install, servers, stream, headlines, calls, plugin, check = blocks

    with ExitStack() as stack:

        def begin(*command):
            process = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
            stack.callback(process.send_signal, signal.SIGTERM)
            return process

        *in_background, crawl = servers.splitlines()
        for line, address in zip(in_background, (web, coordinator), strict=True):
            wait_for(address, begin(*line.removesuffix("&").split()))
        subprocess.run(crawl, shell=True, check=True)

        wanted = set(headlines.splitlines()) - {"…"}
        for line in begin(sys.executable, "-uc", stream).stdout:
            wanted.discard(line.rstrip())
            if not wanted:
                break
        assert not wanted
        printed = subprocess.run([sys.executable, "-c", calls], check=True, stdout=subprocess.PIPE, text=True).stdout
        for text in ("wheat-harvest", "1 Potato growers", "Old bridge", "CRAWL_NOT_FOUND"):
            assert text in printed

    assert len(plugin.splitlines()) <= 10
    Path("by-headline").write_text(plugin)
    subprocess.run(["sh", "-ec", check], check=True)
