"""Fetching and checking, against a server of our own on loopback."""

import hashlib
import socket
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from lexlib import data
from lexlib.cache import inputs
from lexlib.data import downloads
from lexlib.errors import InputError

BODY = b"word\n" * 1000
SHA = hashlib.sha256(BODY).hexdigest()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        self.send_response(404 if "gone" in self.path else 200)
        self.send_header("Content-Length", str(len(BODY)))
        self.end_headers()
        self.wfile.write({"/cut": BODY[:100], "/wrong": BODY.upper()}.get(self.path, BODY))

    def log_message(self, *args):
        pass


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("LEXLIB_DATA", str(tmp_path / "downloads"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    return tmp_path / "downloads"


@pytest.fixture
def server():
    with HTTPServer(("127.0.0.1", 0), Handler) as running:
        running.asked = []
        threading.Thread(target=running.serve_forever, args=(0.01,), daemon=True).start()
        yield running
        running.shutdown()


def registry(home, port, *names):
    file = home.parent / "registry.txt"
    file.write_text("".join(f"set/{n} {SHA} http://127.0.0.1:{port}/{n}\n" for n in names))
    return file


def files(home):
    return sorted(file.name for file in home.rglob("*") if file.is_file())


def test_fetch_downloads_only_what_is_missing_or_damaged(home, server):
    listed = registry(home, server.server_port, "a", "b")
    assert data.fetch(listed) == home
    (home / "set/b").write_bytes(b"damaged")
    data.fetch(listed)
    assert server.asked == ["/a", "/b", "/b"]
    assert (home / "set/b").read_bytes() == BODY


@pytest.mark.parametrize(
    "name, fault", [("cut", "cut off"), ("wrong", "checksum"), ("gone", "404")]
)
def test_a_failed_download_leaves_no_file_and_spares_the_others(home, server, name, fault):
    with pytest.raises(InputError, match=f"set/{name} from .*{fault}"):
        data.fetch(registry(home, server.server_port, "a", name, "b"))
    assert files(home) == ["a", "b"]


def test_fetch_gives_up_after_three_failures_in_a_row(home, server):
    with pytest.raises(InputError, match="404"):
        data.fetch(registry(home, server.server_port, *(f"gone{n}" for n in range(20))))
    assert len(server.asked) == 3


def test_fetch_stops_at_once_without_a_connection(home):
    with socket.socket() as closed:  # ours, and not listening
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match="No answer from .*/first"):
            data.fetch(registry(home, closed.getsockname()[1], "first", "second"))
    assert files(home) == []


def test_a_missing_or_damaged_file_is_an_error_that_says_what_to_do(home):
    with pytest.raises(InputError, match="latin.csv has not.*lexlib fetch.*LEXLIB_DATA.*https://"):
        downloads.path("ldl/latin.csv")
    (home / "ldl").mkdir(parents=True)
    (home / "ldl/latin.csv").write_text("other")
    with pytest.raises(InputError, match="damaged"):
        downloads.path("ldl/latin.csv")


def test_a_whole_file_is_noted_as_an_input(published):
    inputs.seen.pop("published/ldl/latin.csv", None)
    file = downloads.path("ldl/latin.csv")
    assert inputs.seen["published/ldl/latin.csv"] == inputs.checksum(file)


def test_names():
    assert len(downloads.names("wikipedia/")) == 400
    assert downloads.names("ldl/l") == ["ldl/latin.csv"]
