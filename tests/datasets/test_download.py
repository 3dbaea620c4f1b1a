import logging
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from runner.errors import UserError
from tests.support import COMMIT, publish

CONTENT = b"a,b\n" * 5000


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        fault = self.server.fault
        if fault == "missing":
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("Content-Length", str(len(CONTENT)))
        self.end_headers()
        self.wfile.write(CONTENT[:100].upper() if fault == "changed" else CONTENT[:100])
        time.sleep(0.05)
        if fault != "cut":
            self.wfile.write(CONTENT[100:])

    def log_message(self, *_):
        pass


@pytest.fixture
def source():
    return publish({"edges.csv": CONTENT})


@pytest.fixture
def server(source, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as httpd:
        httpd.requests, httpd.fault = [], None
        threading.Thread(target=httpd.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("RUNNER_DATA_MIRROR", f"http://127.0.0.1:{httpd.server_port}/")
        yield httpd
        httpd.shutdown()


def cached_files():
    return [path for path in Path("cache").rglob("*") if path.is_file() and path.name != ".lock"]


def test_a_file_is_fetched_and_credited_once(source, server, caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("runner"), "propagate", True)
    with caplog.at_level(logging.INFO, "runner"):
        for _ in range(2):
            assert source.fetch()["edges.csv"].read_bytes() == CONTENT
    assert server.requests == [f"/lab/data/{COMMIT}/edges.csv"]
    assert caplog.text.count("The test suite") == caplog.text.count("For tests only") == 1


@pytest.mark.parametrize(
    ("fault", "message"),
    [("missing", "404"), ("cut", "connection was cut"), ("changed", "SHA-256")],
)
def test_a_failed_download_names_the_cause_and_leaves_nothing(source, server, fault, message):
    server.fault = fault
    with pytest.raises(UserError, match=message) as raised:
        source.fetch()
    assert "edges.csv" in str(raised.value)
    assert cached_files() == []
    server.fault = None
    assert source.fetch()["edges.csv"].read_bytes() == CONTENT


def test_parallel_jobs_share_one_download(source, server):
    with ThreadPoolExecutor(4) as pool:
        contents = list(pool.map(lambda _: source.fetch()["edges.csv"].read_bytes(), range(4)))
    assert contents == [CONTENT] * 4
    assert len(server.requests) == 1


def test_a_damaged_cached_file_is_fetched_again(source, server):
    source.fetch()["edges.csv"].write_bytes(CONTENT[:10])
    assert source.fetch()["edges.csv"].read_bytes() == CONTENT


def test_a_terminal_shows_a_progress_bar(source, server, capsys, monkeypatch):
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    source.fetch()
    assert "100%" in capsys.readouterr().err


def test_a_mirror_folder_without_the_file_is_named(source, monkeypatch):
    monkeypatch.setenv("RUNNER_DATA_MIRROR", "elsewhere")
    with pytest.raises(UserError, match=r"(?s)elsewhere.*no such file.*RUNNER_DATA_MIRROR"):
        source.fetch()
