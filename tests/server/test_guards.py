"""Who may ask, what is served, and the limits. No model is loaded."""

import http.client
import json
import os
import signal
import socket

import httpx
import pytest
from support.program import run
from support.serving import Server, wait_for

TOKEN = "a-token-for-the-tests"


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "rebound.invalid"},
        {"Host": "localhost.invalid:80"},
        {"Host": "127.0.0.1.invalid"},
        {"Origin": "http://other.invalid"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Mode": "navigate"},
    ],
)
def test_other_sites_are_refused(server, headers):
    server.call("GET", "/api/videos", 403, headers=headers)
    server.call("POST", "/api/index", 403, headers=headers, json={"videos": []})


def test_its_own_pages_and_links_to_them_are_not(server):
    for host in ("localhost:9999", "[::1]:9999", "LOCALHOST"):
        server.call("GET", "/api/videos", headers={"Host": host, "Origin": f"http://{host}"})
    page = server.http.get("/", headers={"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "navigate"})
    assert page.status_code == 200
    assert "default-src 'self'" in page.headers["Content-Security-Policy"]


def test_every_route_but_signing_in_needs_the_token(tmp_path):
    with (
        Server("serve", "--store", tmp_path, token=TOKEN) as server,
        httpx.Client(base_url=server.url, trust_env=False) as stranger,
    ):
        assert TOKEN not in server.link
        for path, methods in server.openapi["paths"].items():
            for method in methods:
                reply = stranger.request(method, path, headers={"Authorization": f"Bearer {TOKEN[:-1]}"})
                assert reply.status_code == (400 if path == "/api/session" else 401), path
        assert stranger.post("/api/session", json={"token": "wrong"}).status_code == 401
        assert "HttpOnly" in stranger.post("/api/session", json={"token": TOKEN}).headers["Set-Cookie"]
        assert stranger.get("/api/videos").status_code == 200
        assert stranger.get("/api/videos", headers={"Origin": "http://other.invalid"}).status_code == 403
        server.call("GET", "/api/videos", headers={"Host": "videos.invalid"})


def test_another_address_gets_a_token_made_up(tmp_path):
    with Server("serve", "--store", tmp_path, "--host", "0.0.0.0") as server:
        server.get("/api/videos", 401)
        server.call("GET", "/api/videos", headers={"Authorization": "Bearer " + server.link.split("#token=")[1]})


def test_a_start_that_cannot_work_says_why(server, tmp_path, monkeypatch):
    def cause(*arguments, status=1):
        return run("serve", "--store", tmp_path, *arguments, status=status).stderr

    assert "in use" in cause("--port", server.port)
    assert "does not exist" in cause("--port", 0, tmp_path / "absent")
    with Server("serve", "--store", tmp_path):
        assert "another 'vidask serve'" in cause("--port", 0)
    monkeypatch.setenv("VIDASK_TOKEN", "short")
    assert "16 or more" in cause("--port", 0, status=2)


@pytest.mark.parametrize(
    "name", ["prompt", "examples", "llm", "model", "captioner", "base_url", "subtitles", "captions", "store", "budget"]
)
def test_a_request_cannot_name_a_file_a_model_or_an_address(server, ids, name):
    reply = server.post(f"/api/videos/{ids['scenes']}/ask", 400, question="What?", settings={name: "x"})
    assert "is not known" in reply["error"]["message"]


def test_files_come_in_ranges_and_only_from_the_library(server, ids, footage):
    content = (footage / "scenes.mp4").read_bytes()
    address = f"/api/videos/{ids['scenes']}/file"
    for wanted, part in (("10-19", content[10:20]), ("-7", content[-7:]), ("100-", content[100:])):
        reply = server.http.get(address, headers={"Range": f"bytes={wanted}"})
        assert (reply.status_code, reply.content, reply.headers["Content-Type"]) == (206, part, "video/mp4")
    assert server.http.get(address, headers={"Range": f"bytes={len(content)}-"}).status_code == 416
    server.get(f"/api/videos/{ids['secret']}/file", 422)
    for path in ("/api/videos/scenes.srt/file", "/api/videos/..%2Fscenes.mp4/file", "/scenes.mp4", "/%2e%2e/app.js"):
        assert server.http.get(path).status_code == 404


def upload(server, name, content, status):
    return server.call("POST", "/api/videos", status, params={"name": name}, content=content)["error"]["message"]


def test_a_playlist_opens_no_file_and_no_connection(server, footage):
    with socket.create_server(("127.0.0.1", 0)) as bait:
        url, file = f"http://127.0.0.1:{bait.getsockname()[1]}/a.ts", footage / "scenes.mp4"
        hls = "#EXTM3U\n#EXT-X-TARGETDURATION:6\n#EXTINF:6,\n{}\n#EXT-X-ENDLIST\n"
        dash = '<MPD profiles="urn:mpeg:dash:profile:isoff-on-demand:2011"><BaseURL>{}</BaseURL></MPD>'
        for form in (hls, dash, "ffconcat version 1.0\nfile '{}'\n"):
            for target in (url, file):
                for name in ("a.mp4", "a.m3u8"):
                    assert upload(server, name, form.format(target), 422).startswith(f"{name} ")
        bait.setblocking(False)
        with pytest.raises(BlockingIOError):
            bait.accept()
    assert not any(video["is_upload"] for video in server.get("/api/videos")["videos"])


def test_what_is_past_a_limit_is_refused(server, scenes):
    assert "1000000 bytes" in upload(server, "a.mp4", bytes(1_000_001), 413)
    assert "1000000 bytes" in upload(server, "a.mp4", (bytes(100_000) for _ in range(11)), 413)
    assert "230 bytes" in upload(server, "a" * 300, b"", 413)
    assert "ending" in upload(server, "a.html", scenes.read_bytes(), 422)
    assert "empty" in upload(server, "a.mp4", b"", 422)
    server.call("POST", "/api/videos", 400, params={"name": "a.mp4"}, files={"file": b"a"})
    server.call("POST", "/api/index", 413, content=json.dumps({"videos": ["a" * 4_000_000]}))
    server.call("POST", "/v1/chat/completions", 413, content="[" * 100_000 + "]" * 100_000)
    server.call("POST", "/api/index", 400, content="{")
    server.call("GET", "/api/videos", 400, content="a body")
    assert server.http.get("/" + "a" * 5000).status_code == 400
    assert server.http.post("/absent", content="a body").status_code == 404
    server.get("/api/videos")


def test_a_folder_that_cannot_be_read_is_listed_as_failed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for _ in range(17):  # Too deep to name, which stops root too.
        os.mkdir("d" * 250)
        os.chdir("d" * 250)
    os.chdir(tmp_path)
    with Server("serve", "d" * 250, "--store", "store") as server:
        wait_for(lambda: [video["state"] for video in server.get("/api/videos")["videos"]] == ["failed"])


def test_a_burst_of_clients_is_served_while_all_stay_connected(server):
    server.process.send_signal(signal.SIGSTOP)  # So that they all arrive at once.
    clients = [http.client.HTTPConnection("127.0.0.1", server.port, timeout=60) for _ in range(100)]
    for client in clients:
        client.connect()
    server.process.send_signal(signal.SIGCONT)
    # One that waited for a thread would find that an earlier one had been closed as idle to make room.
    for _ in range(2):
        for client in clients:
            client.request("GET", "/api/about")
        assert all(b"version" in client.getresponse().read() for client in clients)
    for client in clients:
        client.close()
