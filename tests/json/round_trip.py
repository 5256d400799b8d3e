"""Usage: round_trip.py FIRST_SEED LAST_SEED. Checks JSON reading and writing against Python's, in the current folder."""

import json
import random
import subprocess
import sys
from pathlib import Path

PIECES = ["a", "key", " ", '"', "\\", "\\\\", "]", "},{", ",", ":", "\n", "\0", "é", "😀", "x" * 61]
SCALARS = ["text", "int", "float", "bool", "json"]


def make_text(rng):
    return "".join(rng.choices(PIECES, k=rng.randrange(5)))


def make_shape(rng, depth):
    kind = rng.choice(["record"] if depth == 0 else SCALARS + ["record", "list", "keyed"] * (depth < 4))
    if kind == "record":
        return {f"k{'y' * rng.choice([0, 6, 30])}{n}": make_shape(rng, depth + 1) for n in range(rng.randint(1, 6))}
    return kind if kind in SCALARS else (kind, make_shape(rng, depth + 1))


def spell(shape):
    if isinstance(shape, dict):
        return "{ " + ", ".join(f"{name}: {spell(inner)}" for name, inner in shape.items()) + " }"
    if isinstance(shape, tuple):
        return f"[{spell(shape[1])}]" if shape[0] == "list" else f"{{ *: {spell(shape[1])} }}"
    return shape


def make_value(rng, shape):
    """Gives a value to write, and what must be read from it."""
    if rng.random() < 0.1:
        return None, None
    if isinstance(shape, dict):
        pairs = {name: make_value(rng, inner) for name, inner in shape.items() if rng.random() < 0.9}
        members = [(name, pair[0]) for name, pair in pairs.items()]
        members += [(make_text(rng), make_value(rng, "json")[0]) for _ in range(rng.choice([0, 0, 2]))]
        if rng.random() < 0.3:
            rng.shuffle(members)
        return dict(members), {name: pairs.get(name, (None, None))[1] for name in shape}
    if isinstance(shape, tuple):
        pairs = {make_text(rng): make_value(rng, shape[1]) for _ in range(rng.randrange(4))}
        sides = [{key: pair[side] for key, pair in pairs.items()} for side in (0, 1)]
        return tuple(list(side.values()) if shape[0] == "list" else side for side in sides)
    if shape == "json":
        return (make_value(rng, rng.choice(SCALARS[:4] + [("list", "json"), ("keyed", "json")]))[0],) * 2
    number = rng.randrange(-(2**63), 2**63) >> rng.randrange(64)
    fraction = rng.uniform(-1, 1) * 10.0 ** rng.randint(-30, 30)
    return ({"text": make_text(rng), "int": number, "float": fraction, "bool": number % 2 == 0}[shape],) * 2


def check(seed):
    rng = random.Random(seed)
    shape = make_shape(rng, 0)
    rows, wanted = zip(*(make_value(rng, shape) for _ in range(rng.choice([1, 40, 400]))))
    Path("in.json").write_text(json.dumps({"a": [rows[0]], "rows": rows}, indent=rng.choice([None, 2, "\t"]), ensure_ascii=seed % 2))
    Path("in.jsonl").write_text(rng.choice(["\n", "\r\n"]).join(json.dumps(row) for row in rows))
    Path("main.tenon").write_text(f"""
        source document = json("in.json", each: "rows") {spell(shape)}
        source lines = jsonl("in.jsonl") {spell(shape)}
        flow a {{ from r in document into jsonl("out.jsonl") }}
        flow b {{ from r in lines into json("out.json", indent: {seed % 3}) }}""")
    subprocess.run(["tenon", "run", "main.tenon"], check=True)
    assert tuple(map(json.loads, Path("out.jsonl").read_bytes().splitlines())) == wanted, seed
    assert tuple(json.loads(Path("out.json").read_bytes())) == wanted, seed


for number in range(int(sys.argv[1]), int(sys.argv[2]) + 1):
    check(number)
