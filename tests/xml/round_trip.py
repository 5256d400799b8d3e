"""Write seeded random rows as XML, and check that Python's parser and Tenon both read back the same values."""

import json
import random
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

SHAPE = "{ `../@group`: int, @a: text, t: text, n: int, r: { @b: text, #text: text }, l: [{ v: [text] }], k: { *: text } }"
PIECES = [*"a1 <>&\"'\t\n\r_:é山ｱ😀\x85\u2028\ufffd", "]]>", "&amp;", "_x0041", "_x0041_", "_x_", "\r\n", "x" * 70]
rng = random.Random(int(sys.argv[1]))


def text():
    return "".join(rng.choices(PIECES, k=rng.randrange(5)))


def maybe(value):
    return value if rng.random() < 0.8 else None


def some(make):
    return [make() for _ in range(rng.randrange(3))] or None


rows = [
    {
        "group": number // 7,
        "@a": maybe(text()),
        "t": maybe(text()),
        "n": maybe(rng.randrange(-(2**63), 2**63)),
        "r": maybe({"@b": maybe(text()), "#text": text()}),
        "l": some(lambda: {"v": some(text)}),
        "k": maybe({text(): text() for _ in range(rng.randrange(3))}),
    }
    for number in range(300)
]
Path("in.json").write_text(json.dumps(rows))
for options in ["", ", indent: 2", ', encoding: "UTF-16"']:
    Path("write.tenon").write_text(f"""
        source rows = json("in.json") {SHAPE.replace("../@", "")}
        flow write {{
          from r in rows map {{ `../@group`: r.`group`, ...without(r, "group") }}
          into xml("out.xml", each: "all/some/row"{options})
        }}""")
    Path("read.tenon").write_text(f"""
        source rows = xml("out.xml", each: "all/some/row") {SHAPE}
        flow read {{ from r in rows into json("out.json") }}""")
    for script in ["write.tenon", "read.tenon"]:
        subprocess.run(["tenon", "run", script], check=True)
    root = ElementTree.parse("out.xml").getroot()
    assert len(root) == rows[-1]["group"] + 1
    assert [(e.get("a"), e.findtext("t")) for e in root.iter("row")] == [(row["@a"], row["t"]) for row in rows]
    for row, back in zip(rows, json.loads(Path("out.json").read_text()), strict=True):
        back["group"] = back.pop("../@group")
        assert row == back, (row, back)
