"""Sync random sources into random targets: random_syncs.py sqlite|ldap SEED ROUNDS

After each sync the target must be what a plain model says, and the next plan must be empty. Half of the rounds go through
`plan` and `apply`. For ldap, start_ldap must have been called.
"""

import base64
import json
import os
import random
import sqlite3
import subprocess
import sys
from pathlib import Path

VALUES = [None, None, "", "a", "b", "it's", "é,+;"]
GUARDS = ["", "unless null", "unless empty", "unless blank", "when r.id % 2 == 0"]
BASE = "ou=people,dc=example,dc=org"


def tenon(*arguments):
    done = subprocess.run(["tenon", *arguments], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def sync(rng, script, rows):
    Path("main.tenon").write_text(script)
    Path("in.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    if rng.random() < 0.5:
        tenon("run", "main.tenon", "--allow-deletes", "99")
    else:
        tenon("plan", "main.tenon", "-o", "saved.plan")
        tenon("apply", "saved.plan", "--allow-deletes", "99")


def expect_empty_plan():
    assert json.loads(tenon("plan", "main.tenon", "--json"))["changes"] == [], tenon("plan", "main.tenon")


def guarded(old, row, guard, otherwise):
    value = row["v"]
    if guard == "unless empty" and value is None:
        return old
    takes_else = {"": False, "unless null": value is None, "unless empty": value == "", "unless blank": not value}
    if not takes_else.get(guard, row["id"] % 2 == 1):
        return value
    return {"": old, 'else "other"': "other", "else clear": None}[otherwise]


def table_round(rng):
    table = {key: [rng.choice(VALUES) for _ in range(3)] for key in rng.sample(range(20), rng.randrange(20))}
    with sqlite3.connect("test.db") as db:
        db.executescript("drop table if exists t; create table t (id integer primary key, c0 text, c1 text, c2 text)")
        db.executemany("insert into t values (?, ?, ?, ?)", [(key, *values) for key, values in table.items()])
    is_feed = rng.random() < 0.4
    keys = rng.choices(range(20), k=40) if is_feed else rng.sample(range(20), rng.randrange(20))
    rows = [{"id": key, "v": rng.choice(VALUES), "op": rng.choice(["insert", "update", "delete"])} for key in keys]
    actions = [(guard, guard and rng.choice(["", 'else "other"', "else clear"])) for guard in ["", *rng.choices(GUARDS, k=2)]]
    frozen = rng.randrange(20)
    sets = " ".join(f"set c{n} = r.v {guard} {otherwise}" for n, (guard, otherwise) in enumerate(actions))
    sync(
        rng,
        f"""connection db = sqlite("test.db")
        source rows = jsonl("in.jsonl") {{ id: int, v: text, op: text }}
        sync s {{ from r in rows into table(db, "t") key id = r.id {"event r.op" if is_feed else ""}
          rule "map" {{ {sets} }}
          rule "leaver" on delete {{ delete }}
          rule "frozen" on update, delete when existing.id == {frozen} {{ abort }} }}""",
        rows,
    )
    leavers = [] if is_feed else [{"id": key, "op": "gone"} for key in table if key not in keys]
    for row in rows + leavers:
        if row["id"] == frozen and frozen in table:
            continue
        old = table.pop(row["id"], [None] * 3)
        if row["op"] != ("delete" if is_feed else "gone"):
            table[row["id"]] = [guarded(before, row, *action) for before, action in zip(old, actions)]
    assert {key: values for key, *values in db.execute("select * from t")} == table
    if not is_feed:
        expect_empty_plan()


def read_directory():
    account = ["-x", "-H", os.environ["LDAP_URL"], "-D", os.environ["LDAP_USER"], "-w", os.environ["LDAP_PASSWORD"]]
    text = subprocess.check_output(["ldapsearch", *account, "-LLL", "-o", "ldif-wrap=no", "-b", BASE, "(sn=*)"], text=True)
    for record in filter(None, text.split("\n\n")):
        entry = {}
        for name, _, value in (line.partition(": ") for line in record.splitlines()):
            entry.setdefault(name.rstrip(":"), set()).add((base64.b64decode(value).decode() if name.endswith(":") else value).lower())
        yield entry


def directory_round(rng):
    """A random tree over the last round's, with few names, so that entries swap names and places."""
    keys = rng.sample(range(14), rng.randrange(1, 14))
    names = rng.sample("abcdefghijklmn", len(keys))
    rows, wanted = [], {}
    for key, name in zip(keys, names):
        parent = rng.choice([None, None, *wanted])
        notes = rng.choices(["x", "X", "y", "é,+;", ""], k=rng.randrange(4))
        rows.append({"id": key, "name": rng.choice([name, name.upper()]), "parent": parent, "boss": rng.randrange(14), "notes": notes})
        wanted[key] = f"cn={name},{wanted.get(parent, BASE)}"
    rng.shuffle(rows)
    sync(
        rng,
        f"""connection directory = ldap(env("LDAP_URL"), user: env("LDAP_USER"), password: env("LDAP_PASSWORD"))
        source rows = jsonl("in.jsonl") {{ id: int, name: text, parent: int, boss: int, notes: [text] }}
        sync s {{ from r in rows into entries(directory, "{BASE}", classes: ["inetOrgPerson"])
          key employeeNumber = r.id
          dn rdn("cn", r.name, dn_of(r.parent) ?? "{BASE}")
          rule "map" {{ {rng.choice(["set cn = r.name", ""])} set sn = r.name set description = r.notes set manager = dn_of(r.boss) }}
          rule "leaver" on delete {{ delete }} }}""",
        rows,
    )
    found = {int(min(entry["employeeNumber"])): entry for entry in read_directory()}
    assert found.keys() == wanted.keys()
    for row in rows:
        entry = found[row["id"]]
        assert entry["dn"] == {wanted[row["id"]]} and entry["cn"] == entry["sn"] == {row["name"].lower()}, entry
        assert entry.get("description", set()) == {note.lower() for note in row["notes"] if note}, entry
        assert entry.get("manager", {None}) == {wanted.get(row["boss"])}, entry
    expect_empty_plan()


kind, seed, rounds = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
for number in range(seed, seed + rounds):
    print("seed", number, flush=True)
    (table_round if kind == "sqlite" else directory_round)(random.Random(number))
