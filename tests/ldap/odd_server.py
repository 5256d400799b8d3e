#!/usr/bin/env python3
"""A directory on loopback that does what OpenLDAP cannot be made to. It prints its URL.

Its schema and its ranged values have the form that Active Directory's documentation gives. The first part of a search's
base picks what happens: see `answer_search`.
"""

import re
import socket
import socketserver
import time

MEMBERS = [f"CN=User {n},DC=example,DC=org" for n in range(4000)]
RANGE = 1500
SCHEMA = {
    "attributeTypes": [
        "( 2.5.4.0 NAME 'objectClass' SYNTAX '1.3.6.1.4.1.1466.115.121.1.38' NO-USER-MODIFICATION )",
        "( 2.5.4.3 NAME 'cn' SYNTAX '1.3.6.1.4.1.1466.115.121.1.15' SINGLE-VALUE )",
        "( 2.5.4.31 NAME 'member' SYNTAX '1.3.6.1.4.1.1466.115.121.1.12' )",
    ],
    "objectClasses": ["( 1.2.840.113556.1.5.8 NAME 'group' SUP top STRUCTURAL MAY (cn $ member ) )"],
}
BIND, SEARCH, MODIFY = 0x60, 0x63, 0x66


def encode(tag: int, *parts: bytes) -> bytes:
    body = b"".join(parts)
    return bytes([tag, 0x84]) + len(body).to_bytes(4, "big") + body


def text(value: str) -> bytes:
    return encode(4, value.encode())


def decode(data: bytes) -> list[tuple[int, bytes]]:
    """The elements that are whole."""
    elements = []
    while len(data) >= 2:
        start = 2 + (data[1] & 0x7F if data[1] & 0x80 else 0)
        end = start + (int.from_bytes(data[2:start], "big") if start > 2 else data[1])
        if end > len(data):
            break
        elements.append((data[0], data[start:end]))
        data = data[end:]
    return elements


class Handler(socketserver.StreamRequestHandler):
    number = b""

    def handle(self) -> None:
        while head := self.rfile.read(2):
            size = int.from_bytes(self.rfile.read(head[1] & 0x7F), "big") if head[1] & 0x80 else head[1]
            (_, self.number), (tag, body), *_ = decode(self.rfile.read(size))
            parts = [part for _, part in decode(body)]
            if tag == SEARCH:
                self.answer_search(parts[0].decode(), [name.decode() for _, name in decode(parts[7])])
            elif tag in (BIND, MODIFY):
                if tag == MODIFY:
                    print("modify", *(value.decode() for value in re.findall(rb"(?i)cn=[ -~]*?dc=org", parts[1])), flush=True)
                self.send_result(tag + 1)

    def send(self, operation: bytes) -> None:
        self.wfile.write(encode(0x30, encode(2, self.number), operation))

    def send_result(self, tag: int, code: int = 0) -> None:
        self.send(encode(tag, encode(0x0A, bytes([code])), text(""), text("")))

    def send_entry(self, dn: str, attributes: dict[str, list[str]]) -> None:
        listed = (encode(0x30, text(name), encode(0x31, *map(text, values))) for name, values in attributes.items())
        self.send(encode(0x64, text(dn), encode(0x30, *listed)))

    def answer_search(self, base: str, names: list[str]) -> None:
        if not base:
            self.send_entry(base, {"subschemaSubentry": ["CN=Aggregate"]})
        elif base == "CN=Aggregate":
            self.send_entry(base, SCHEMA)
        elif ranged := re.fullmatch(r"member;range=(\d+)-\*", names[0]):
            self.send_entry(base, {} if "ou=shrinks" in base else members_from(int(ranged[1])))
        else:
            self.send_entry(f"CN=All,{base}", {"cn": ["All"]} | members_from(0))
        if base.startswith("ou=hangs-up"):
            self.connection.shutdown(socket.SHUT_RDWR)
        elif base.startswith("ou=mute"):
            time.sleep(60)
        else:
            self.send_result(0x65, 3 if base.startswith("ou=slow") else 0)


def members_from(first: int) -> dict[str, list[str]]:
    last = "*" if first + RANGE >= len(MEMBERS) else str(first + RANGE - 1)
    return {f"member;range={first}-{last}": MEMBERS[first:first + RANGE]}


if __name__ == "__main__":
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler) as server:
        print(f"ldap://127.0.0.1:{server.server_address[1]}", flush=True)
        server.serve_forever()
