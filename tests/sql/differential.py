#!/usr/bin/env python3
"""Run the built-ins' examples, and random expressions and flows, in Tenon and in one real engine.

For each row, the engine must give Tenon's value, or a bad record where Tenon has one, or say that the value is beyond
it. The engine's column of the table in docs/sql-functions.md must be what this run finds; --write makes it so.
It works in the current folder.
"""

import argparse
import json
import random
import re
import subprocess
import sys
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

sys.dont_write_bytecode = True
from engines import ENGINES  # noqa: E402
from samples import SHAPE, USES, make_rows, on_columns, random_expression, random_flow, uses  # noqa: E402

DOCS = Path(__file__).resolve().parents[2] / "docs"
FLOORS = {"sqlite": 55, "mariadb": 55, "postgres": 70, "duckdb": 70, "spark": 70}
NOT_SCALAR = {"Lists", "Records", "Over the rows so far", "In a sync", "Environment", "split", "join", "window"}
INPUTS = """flow sorted { from r in v order by r.id }
flow few { from r in v where r.id % 4 == 0 order by r.id map { ...r, fixed: 1 } }
flow risky { from r in v order by r.id limit 9 map { ...r, fixed: div(1, r.n - 3) } }
"""
BEYOND = "SQL0002"


@dataclass
class Check:
    kind: str
    value: str
    steps: str = ""
    builtin: str = ""

    def shown(self):
        """Text goes as hexadecimal digits, so that no client's quoting comes into it."""
        forms = {"f": "{}", "y": "hex({})", "u": "hex(text(milliseconds({})))"}
        return forms.get(self.kind, "hex(text({}))").format(self.value)

    def flow(self, place, end=""):
        return f'flow k{place} {{ {self.steps or "from r in v"} map {{ k: "k{place}", id: {"0" if self.steps else "r.id"}, x: {self.shown()} }} {end} }}\n'


def tenon(*words):
    return subprocess.run(["tenon", *words], capture_output=True, text=True)


def reference():
    """Each scalar built-in with its examples."""
    found = {}
    for group in re.split(r"^## ", (DOCS / "functions.md").read_text(), flags=re.M)[1:]:
        title, *entries = re.split(r"^### ", group, flags=re.M)
        for entry in entries:
            name = entry.split("\n")[0].strip("`")
            if not {title.split("\n")[0], name} & NOT_SCALAR:
                found[name] = re.findall(r"^```\w*\n(.*?)^```", entry, flags=re.M | re.S)[-1].splitlines()
    return found


def example_checks(examples):
    """The first literal is hidden from the checker, which would otherwise work the whole example out."""
    literal = r'''r?'[^']*'|"[^"]*"|(?<![\w.])\d[\w.]*(?:-\d+)?|\b(?:true|false)\b'''
    return [Check("b", re.sub(literal, lambda first: f"(if r.id > 0 then {first[0]} else null)", example, count=1), "from r in v where r.id == 1")
            for lines in examples.values() for example in lines]


def drop_those_that_do_not_check(checks, head):
    Path("all.tenon").write_text(head + "".join(check.flow(place) for place, check in enumerate(checks)))
    wrong = {int(line) - head.count("\n") - 1 for line in re.findall(r"all\.tenon:(\d+):\d+: error", tenon("check", "all.tenon").stderr)}
    assert not [checks[place] for place in wrong if checks[place].builtin], [checks[place] for place in wrong if checks[place].builtin]
    assert len(wrong) < len(checks) / 10, tenon("check", "all.tenon").stderr
    return [check for place, check in enumerate(checks) if place not in wrong]


def run_in_tenon(check, head):
    """The rows of a flow, or None if it fails. Of an expression, the value for each row that is not a bad record."""
    if check.steps:
        flow = check.flow(0, 'into jsonl("-")')
    else:
        flow = f'flow k {{ from r in v let y = try({{ x: {check.shown()} }}) where y is not null map {{ r.id, y.x }} into jsonl("-") }}'
    Path("one.tenon").write_text(head + flow)
    done = tenon("run", "one.tenon", "--threads", "1")
    assert done.returncode == 0 or (check.steps and "DATA0" in done.stderr), done.stderr
    return None if done.returncode else [(row["id"], row["x"]) for row in map(json.loads, done.stdout.splitlines())]


def head_for(name):
    return f'connection db = {ENGINES[name].connection}\nsource v = table(db, "v") {SHAPE}\n{INPUTS}'


def differs_when_split(name, check, head, rng):
    """A `pause` has no SQL, so the steps before it are pushed down if they can be, and the rest run in Tenon."""
    steps = check.steps.split("  ")
    steps.insert(rng.randint(1, len(steps)), "pause 0ms")
    split = Check(check.kind, check.value, " ".join(steps))
    differs = run_in_tenon(split, head_for(name)) != run_in_tenon(check, head)
    if differs:
        print(f"{split.steps} {split.value}: pushdown makes it differ")
    return differs


def statements_for(name, checks):
    """Each statement is changed to give its rows' faults in a column, where it would have raised the first."""
    Path("all.tenon").write_text(head_for(name) + "".join(check.flow(place) for place, check in enumerate(checks)))
    done = tenon("sql", "all.tenon", "--dialect", name, "--keep-going", *(f"k{place}" for place in range(len(checks))))
    assert done.stdout, done.stderr
    preamble, *parts = re.split(r"^-- flow k(\d+)\n", done.stdout, flags=re.M)
    raising = r"^  (?:CASE WHEN (fault_\d+) IS NULL THEN )?.* AS .k.,$"
    return preamble, {int(place): re.sub(raising, lambda it: f"  'k{place}', substr({it[1] or 'NULL'}, 1, 7),", statement, flags=re.M)
                      for place, statement in zip(parts[::2], parts[1::2])}


def same(check, ours, theirs):
    if ours is None or theirs == "NULL":
        return ours is None and theirs == "NULL"
    return float(ours) == float(theirs) if check.kind == "f" else ours == theirs


def judge(check, ours, theirs, rows):
    """Gives what differs, and how much of it ran: "yes", "some" or "no"."""
    faults = {fault for fault, _, _ in theirs} - {"NULL"}
    if check.steps:
        agree = BEYOND in faults or (ours is None) == bool(faults) and (
            ours is None or len(ours) == len(theirs) and all(same(check, a[1], b[2]) for a, b in zip(ours, theirs)))
        return ([] if agree else [f"Tenon has {ours}, and it has {theirs}"]), "no" if BEYOND in faults else "yes"
    values = dict(ours)
    wrong = [f"{rows[int(key) - 1]}: Tenon has {values.get(int(key), 'a bad record')}, and it has {value if fault == 'NULL' else fault}"
             for fault, key, value in theirs
             if fault != BEYOND and not (same(check, values[int(key)], value) and fault == "NULL" if int(key) in values else fault != "NULL")]
    if len(theirs) != len(rows):
        wrong.append(f"it gave {len(theirs)} rows")
    has_values = any(fault == "NULL" and value != "NULL" for fault, _, value in theirs)
    return wrong, "no" if not has_values else "some" if BEYOND in faults else "yes"


def settle_table(name, marks, write):
    path = DOCS / "sql-functions.md"
    intro = path.read_text().split("| Built-in |")[0]
    old = {cells[0].strip("`").replace("\\", ""): cells[1:] for line in path.read_text().splitlines() if line.startswith("| `")
           for cells in [line[2:-2].split(" | ")]}
    lines = ["| Built-in | " + " | ".join(engine.title for engine in ENGINES.values()) + " |", "|---" * (len(ENGINES) + 1) + "|"]
    for builtin, mark in marks.items():
        cells = old.get(builtin, ["no"] * len(ENGINES))
        cells[list(ENGINES).index(name)] = mark
        lines.append("| `" + builtin.replace("|", "\\|") + "` | " + " | ".join(cells) + " |")
    text = intro + "\n".join(lines) + "\n"
    if write:
        path.write_text(text)
    return text == path.read_text()


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("engine", choices=ENGINES)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--expressions", type=int, default=150)
    parser.add_argument("--flows", type=int, default=80)
    parser.add_argument("--write", action="store_true")
    options = parser.parse_args()
    # The manual's table rests on these rows, so the seed does not change them.
    rows, rng = make_rows(random.Random(0), 84), random.Random(options.seed)
    Path("v.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    head = f'source v = jsonl("v.jsonl") {SHAPE}\n{INPUTS}'
    examples = reference()
    assert set(examples) == set(USES), set(examples) ^ set(USES)
    checks = [Check(kind, on_columns(use), builtin=name) for name in examples for kind, use in uses(name)] + example_checks(examples)
    steady = [name for name in USES if name != "uuid"]
    checks += [Check(kind, random_expression(rng, kind, 3, steady)) for kind in rng.choices("iiiddddsssbbfDT", k=options.expressions)]
    checks += [Check("s", value, steps) for steps, value in (random_flow(rng) for _ in range(options.flows))]
    checks = drop_those_that_do_not_check(checks, head)

    engine = ENGINES[options.engine]()
    engine.load(rows)
    preamble, statements = statements_for(options.engine, checks)
    lines, errors = engine.run([preamble, *statements.values()])
    answers = defaultdict(list)
    for cells in lines:
        answers[cells[0]].append(cells[1:])
    found, failures, compared = defaultdict(set), 0, 0
    for place, check in enumerate(checks):
        wrong, mark = judge(check, run_in_tenon(check, head), answers[f"k{place}"], rows) if place in statements else ([], "no")
        found[check.builtin].add(mark)
        compared += mark != "no"
        if wrong:
            failures += 1
            print(f"k{place}: {check.steps} {check.value}: {len(wrong)} differ, such as\n  {wrong[0]}")
    if options.engine in ("sqlite", "postgres", "mariadb"):
        failures += sum(differs_when_split(options.engine, check, head, rng) for check in checks if "  " in check.steps)
    if failures:
        sys.exit("\n".join(line[:300] for line in errors.splitlines() if re.search("rror|ERROR|SQLSTATE", line) or options.engine == "sqlite"))

    marks = {name: found[name].pop() if len(found[name]) == 1 else "some" for name in examples}
    share = 100 * sum(mark != "no" for mark in marks.values()) / len(marks)
    print(f"{engine.title}: {compared} of {len(checks)} checks ran and agree; {share:.0f}% of {len(marks)} built-ins run")
    assert compared > len(checks) / 2 and share >= FLOORS[options.engine]
    assert settle_table(options.engine, marks, options.write), "docs/sql-functions.md is out of date: run this with --write"


if __name__ == "__main__":
    main()
