import shutil
import subprocess
import sys

from servers import ROOT

USE = """
import datetime, importlib.resources, sys, furrow, furrow.plugin
assert importlib.resources.files(furrow).joinpath("py.typed").is_file()
print(*(article.headline for article in furrow.Client(sys.argv[1]).articles(since=datetime.date(2020, 1, 1))))
"""


def run(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def test_a_git_url_installs_beside_the_oldest_libraries(tmp_path, coordinator, client, web):
    repository, venv = tmp_path / "furrow", tmp_path / "venv"
    for folder in ("proto", "client/python"):
        shutil.copytree(ROOT / folder, repository / folder)
    run("git", "init", "-q", repository)
    run("git", "add", ".", cwd=repository)
    run("git", "-c", "user.name=test", "-c", "user.email=test@farm.test", "commit", "-qm", "test", cwd=repository)
    run(sys.executable, "-m", "venv", "--without-pip", venv)
    oldest = ["protobuf==5.29.*", "grpcio==1.71.2"] if sys.version_info < (3, 14) else []
    url = f"git+{repository.as_uri()}#subdirectory=client/python"
    run(sys.executable, "-m", "pip", "--python", venv, "install", "--quiet", url, *oldest)

    web.crawl(client, "Oats")
    assert run(venv / "bin/python", "-W", "error", "-c", USE, coordinator.address) == "Oats\n"


def test_a_type_checker_knows_the_messages(tmp_path):
    program = "import furrow\nfor message in furrow.Client().stream(sight=''):\n    message.article.headline + 1\n"
    checked = subprocess.run(
        [sys.executable, "-m", "mypy", "-c", program], cwd=tmp_path, capture_output=True, text=True, check=False
    )
    assert 'Unexpected keyword argument "sight"' in checked.stdout
    assert 'Unsupported operand types for + ("str" and "int")' in checked.stdout
