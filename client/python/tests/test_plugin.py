import os
import shutil
import subprocess
import sys
from pathlib import Path

import grpc
import pytest
from servers import HOME, ROOT

import furrow
from furrow.v1.crawler_pb2 import ClassifyRequest, ExplainUrlRequest, SwapPluginRequest
from furrow.v1.plugin_pb2 import PLUGIN_KIND_CLASSIFIER

EXAMPLE = ROOT / "plugins/examples/python/classifier.py"

BY_HEADLINE = """
from decimal import Decimal
from furrow.plugin import serve_classifier

print("loading")

def classify(document, topic):
    print("judging", document.headline)
    return {"yes": True, "no": False, "likely": Decimal("0.75"), "vast": 7, "forgot": None}[document.headline]

serve_classifier(classify)
"""


@pytest.fixture(autouse=True)
def activated(environment, monkeypatch):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)


@pytest.fixture
def client(start, tmp_path):
    shutil.copy(EXAMPLE, tmp_path)
    (tmp_path / "by-headline.py").write_text(f"#!{sys.executable}\n{BY_HEADLINE}")
    (tmp_path / "by-headline.py").chmod(0o755)
    with furrow.Client(start("--plugin-dir", tmp_path).address) as client:
        yield client


def test_the_example_keeps_the_rules():
    checked = subprocess.run(["furrow", "plugins", "check", EXAMPLE], capture_output=True, text=True, check=True)
    assert "exits with its host" in checked.stdout
    assert checked.stderr == ""


def test_the_example_is_swapped_into_a_crawl(client, web):
    web.crawl(client, "Bees and more bees", keywords=["bees"])
    client.rpc.SwapPlugin(SwapPluginRequest(crawl="farm", kind=PLUGIN_KIND_CLASSIFIER, plugin="classifier.py"))
    web.crawl(client, "Bees, bees and bees", "Bees just once", keywords=["bees"])
    found = [(article.headline, article.plugins[1].name) for article in client.articles()]
    assert found == [("Bees and more bees", "furrow-classifier"), ("Bees, bees and bees", "python-keywords")]


def test_configure_can_refuse_a_topic(client):
    with pytest.raises(grpc.RpcError, match="needs --keywords"):
        client.rpc.StartCrawl(furrow.CrawlSettings(seeds=[HOME], topic="any", classifier="classifier.py"))


def test_a_function_may_return_a_bool_or_any_number(client):
    def verdict(headline):
        got = client.rpc.Classify(ClassifyRequest(headline=headline, classifier="by-headline.py")).verdict
        return got.relevant, got.relevance

    assert [verdict(headline) for headline in ("yes", "no", "likely")] == [(True, 1), (False, 0), (True, 0.75)]


def test_a_failure_sets_one_page_aside_and_prints_reach_the_log(capfd, request, web):
    client = request.getfixturevalue("client")  # capfd sees only what starts within the test
    urls = [web.publish(headline) for headline in ("vast", "forgot", "other", "yes")]
    web.crawl(client, topic="any", classifier="by-headline.py")
    assert [(article.headline, article.plugins[1].name) for article in client.articles()] == [("yes", "by-headline")]
    for url, cause in zip(urls, ["returned 7: expected", "returned None: expected", "KeyError: 'other'"], strict=False):
        assert cause in client.rpc.ExplainUrl(ExplainUrlRequest(url=url)).explanations[0].detail
    log = capfd.readouterr().err
    for text in ("loading", "judging yes", "Traceback"):
        assert text in log


def test_a_plugin_that_is_run_by_hand_says_what_it_is():
    ran = subprocess.run([EXAMPLE], capture_output=True, text=True, check=False)
    assert (ran.returncode, "furrow plugins check" in ran.stderr) == (1, True)
