import subprocess

import grpc
import pytest
from servers import HOME, free_address

import furrow

TOKEN = "a-token-with-all-rights"
READ_TOKEN = "a-token-that-only-reads"


def code_of(results):
    with pytest.raises(furrow.Error) as raised:
        list(results)
    return raised.value.code


def test_tokens_go_with_every_kind_of_call(start, web, monkeypatch):
    address = start("--token", TOKEN, "--read-token", READ_TOKEN).address
    with furrow.Client(address, token=TOKEN + "\n") as client:
        web.crawl(client, "Oats")
        assert len(list(client.stream(consumer="mine"))) == 1
    with furrow.Client(address) as client:
        assert code_of(client.stream()) == grpc.StatusCode.UNAUTHENTICATED
        with pytest.raises(furrow.Error, match="FURROW_TOKEN"):
            client.article("1")
    monkeypatch.setenv("FURROW_SERVER", address)
    monkeypatch.setenv("FURROW_TOKEN", READ_TOKEN)
    with furrow.Client() as client:
        assert len(list(client.articles())) == 1
        assert code_of(client.read(HOME)) == grpc.StatusCode.PERMISSION_DENIED


def test_tls_trusts_the_given_authority_or_the_systems(start, tmp_path, monkeypatch):
    cert, key = tmp_path / "cert.pem", tmp_path / "key.pem"
    request = "openssl req -x509 -nodes -newkey rsa:2048 -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*request.split(), "-out", cert, "-keyout", key], check=True, capture_output=True)
    address = start("--tls-cert", cert, "--tls-key", key, "--token", TOKEN).address

    def articles(**options):
        with furrow.Client(address, token=TOKEN, **options) as client:
            yield from client.articles()

    assert list(articles(tls_ca=cert)) == []
    assert code_of(articles(tls=True)) == grpc.StatusCode.UNAVAILABLE
    assert code_of(articles()) == grpc.StatusCode.UNAVAILABLE
    with pytest.raises(ValueError, match="no certificate"):
        furrow.Client(address, tls_ca=key)
    with monkeypatch.context() as patch:
        patch.setenv("FURROW_TLS_CA", str(cert))
        assert list(articles()) == []
        assert code_of(articles(tls=False)) == grpc.StatusCode.UNAVAILABLE
    monkeypatch.setenv("FURROW_TLS", "true")
    monkeypatch.setenv("SSL_CERT_FILE", str(cert))
    assert list(articles()) == []


def test_the_environments_proxy_is_not_used(coordinator, monkeypatch):
    monkeypatch.setenv("grpc_proxy", f"http://{free_address()}")
    monkeypatch.setenv("no_grpc_proxy", "other.test")
    with furrow.Client(coordinator.address) as client:
        assert list(client.articles()) == []


def test_mistakes_in_connecting_name_their_mend():
    with pytest.raises(ValueError, match="HOST:PORT"):
        furrow.Client(f"http://{free_address()}")
    with pytest.raises(ValueError, match="copy it again") as raised:
        furrow.Client(free_address(), token=f"\u201c{TOKEN}\u201d")
    assert TOKEN not in str(raised.value)
    with furrow.Client(free_address()) as client, pytest.raises(furrow.Error, match="start furrowd"):
        client.article("1")
