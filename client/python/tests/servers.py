"""The servers that the tests run on loopback."""

import random
import socket
import subprocess
import threading
import time
from datetime import timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import furrow
from furrow.v1.crawler_pb2 import WatchCrawlRequest

ROOT = Path(__file__).parents[3]
HOME = "http://farm.test"


def free_address():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return f"127.0.0.1:{listener.getsockname()[1]}"


def wait_for(address, process):
    host, port = address.split(":")
    while True:
        assert process.poll() is None, f"{process.args} has ended"
        with socket.socket() as probe:
            if probe.connect_ex((host, int(port))) == 0:
                return
        time.sleep(0.01)


class Coordinator:
    def __init__(self, *flags):
        self.address = free_address()
        self.command = ["furrowd", "--listen", self.address, *flags]

    def start(self):
        self.process = subprocess.Popen(self.command)
        wait_for(self.address, self.process)

    def kill(self):
        self.process.kill()
        self.process.wait()


class Web(ThreadingHTTPServer):
    """A proxy that answers for every host itself."""

    request_queue_size = 128

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Page)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.pages = {}
        threading.Thread(target=self.serve_forever, args=[0.01]).start()

    def __exit__(self, *_exception):
        self.shutdown()
        self.server_close()

    def publish(self, headline, *, date="2020-03-01T12:00:00Z", paragraphs=4):
        """Adds an article with a text of its own, and returns its URL."""
        words = random.Random(headline)
        vocabulary = ["".join(words.choices("aeioubdklmnprst", k=6)) for _ in range(60)]
        body = "".join(f"<p>The {' and the '.join(words.choices(vocabulary, k=15))}.</p>" for _ in range(paragraphs))
        url = f"{HOME}/news/{len(self.pages)}"
        self.pages[url] = (
            f"<!doctype html><html lang=en><meta charset=utf-8><title>{headline}</title>"
            f'<meta property="article:published_time" content="{date}"><article><h1>{headline}</h1>{body}</article>'
        )
        return url

    def crawl(self, client, *headlines, name="farm", **settings):
        """Publishes more articles, and runs a crawl of all that there are to its end."""
        for headline in headlines:
            self.publish(headline)
        settings = settings or {"topic": "any"}
        client.rpc.StartCrawl(furrow.CrawlSettings(name=name, seeds=self.pages, delay=timedelta(0), **settings))
        list(client.rpc.WatchCrawl(WatchCrawlRequest(name=name)))


class Page(BaseHTTPRequestHandler):
    def do_GET(self):
        page = self.server.pages.get(self.path, "")
        self.send_response(200 if page else 404)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(page.encode())

    def log_message(self, *_arguments):
        pass
