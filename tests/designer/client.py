"""Starts `tenon serve` and talks to it as the page does."""

import http.client
import json
import subprocess
from typing import Any, Iterator
from urllib.parse import parse_qs, urlsplit

Json = dict[str, Any]


class Refused(Exception):
    def __init__(self, status: int, error: Json) -> None:
        super().__init__(f"{status} {error}")
        self.status = status
        self.error = error


class Designer:
    def __init__(self, *arguments: str, program: str = "tenon") -> None:
        command = [program, "serve", *arguments]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
        assert self.process.stdout
        address = urlsplit(self.process.stdout.readline())
        self.host = address.netloc
        self.token = parse_qs(address.query)["token"][0]
        self.view: Json = {}
        self.transcript: list[bytes] = []

    def __enter__(self) -> "Designer":
        return self

    def __exit__(self, *_: object) -> None:
        self.process.terminate()
        self.messages = self.process.communicate()[1]
        assert self.process.returncode == 0, f"the server ended with {self.process.returncode}: {self.messages}"

    def send(self, method: str, path: str, body: bytes | None, headers: dict[str, str]) -> tuple[int, bytes]:
        connection = http.client.HTTPConnection(self.host, timeout=60)
        connection.request(method, path, body, headers)
        response = connection.getresponse()
        self.transcript = self.transcript[-100:] + [response.read()]
        connection.close()
        return response.status, self.transcript[-1]

    def ask(self, request: str, /, **members: Any) -> Json:
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": "application/json"}
        status, body = self.send("POST", f"/api/{request}", json.dumps(members).encode(), headers)
        answer: Json = json.loads(body)
        if status != 200:
            raise Refused(status, answer["error"])
        return answer

    def refusal(self, request: str, /, **members: Any) -> Json:
        try:
            answer = self.ask(request, **members)
        except Refused as refused:
            return refused.error
        raise AssertionError(f"{request} was not refused: {answer}")

    def open(self, path: str, name: str = "", kind: str = "flow", **more: str) -> None:
        self.view = {"path": path, "kind": kind, "name": name, **more}

    def document(self) -> Json:
        return self.ask("document", path=self.view["path"])

    def canvas(self) -> Json:
        return self.ask("canvas", view=self.view)

    def type(self, text: str) -> Json:
        return self.ask("setText", path=self.view["path"], revision=self.document()["revision"], text=text)

    def do(self, gesture: str, /, **members: Any) -> Json:
        view = {"view": self.view} if self.view["name"] else {}
        revision = self.document()["revision"]
        whole = {"do": gesture, **members}
        answer = self.ask("gesture", path=self.view["path"], revision=revision, gesture=whole, **view)
        self.view = answer.get("open", self.view)
        return answer

    def link(self, source: str, target: str, **more: str) -> Json:
        return self.do("link", **{"from": source, "to": target}, **more)

    def run(self) -> Json:
        status = self.ask("run", path=self.view["path"])
        while status["state"] == "running":
            status = self.ask("runStatus")
        return status


def fields_of(root: Json) -> Iterator[Json]:
    yield root
    for child in root.get("children", []):
        yield from fields_of(child)
