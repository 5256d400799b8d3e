"""Run seeded random chains of joins, groups and sorts in Tenon and in SQLite, and compare the rows and their order.

Usage: random_merges.py SEED ROWS FLOWS [ARGUMENT OF tenon run...]
"""

import json
import random
import sqlite3
import subprocess
import sys

seed, size, flow_count = map(int, sys.argv[1:4])
rng = random.Random(seed)
db = sqlite3.connect(":memory:")
COLUMNS = {"id": "int", "k": "int", "t": "text", "n": "int", "d": "decimal(12, 1)"}
WORDS = ["", " ", "a", "a ", "A", "é", "\x01", "a long start that many of the keys have in common "]
MOST_ROWS = 4 * size + 200


def maybe(value):
    return None if rng.random() < 0.1 else value


def make_source(name, rows, crowded):
    def key():
        return 7 if rng.random() < crowded else rng.randrange(-3, rows // 2 + 3)

    table = [
        (i, maybe(key()), maybe(rng.choice(WORDS) + str(key()) * rng.randrange(2)), maybe(rng.randrange(-9, 9)), maybe(key()))
        for i in range(rows)
    ]
    db.execute(f"create table {name} (id, k, t, n, d)")
    db.executemany(f"insert into {name} values (?, ?, ?, ?, ?)", table)
    for column in "k", "t", "d":
        db.execute(f"create index {name}_{column} on {name} ({column})")
    with open(f"{name}.jsonl", "w") as file:
        file.writelines(json.dumps(dict(zip(COLUMNS, row))) + "\n" for row in table)
    return f'source {name} = jsonl("{name}.jsonl") {{ {", ".join(f"{c}: {t}" for c, t in COLUMNS.items())} }}\n'


class Chain:
    """The same steps as Tenon text, and as a table in SQLite whose rowid is the order. Its columns are named as Tenon reads them."""

    def __init__(self, source):
        self.text = [f"from r0 in {source}"]
        self.names = self.fields("r0")
        self.become(f"select {self.renamed('r0')} from {source} r")

    def fields(self, name):
        return {f"{name}.{column}": kind for column, kind in COLUMNS.items()}

    def renamed(self, name):
        return ", ".join(f'r.{column} "{name}.{column}"' for column in COLUMNS)

    def become(self, query):
        db.execute(f"create table next as select * from ({query} limit {MOST_ROWS + 1})")
        if db.execute("select count(*) from next").fetchone()[0] > MOST_ROWS:
            db.execute("drop table next")
            return False
        db.execute("drop table if exists now")
        db.execute("alter table next rename to now")
        return True

    def pick(self, count, kinds=("int", "text")):
        names = [name for name, kind in self.names.items() if kind in kinds]
        return rng.sample(names, min(count, len(names)))

    def condition(self, name, source):
        tenon, sql = [], []
        for _ in range(0 if source == "few" and rng.random() < 0.5 else rng.choice([1, 1, 2])):
            [left] = self.pick(1)
            right = "t" if self.names[left] == "text" else rng.choice(["k", "d"])
            tenon.append(f"{name}.{right} == {left}")
            sql.append(f'r.{right} = l."{left}"')
        if not tenon or rng.random() < 0.3:
            [left] = self.pick(1, ["int"])
            tenon.append(f"{left} < {name}.n")
            sql.append(f'l."{left}" < r.n')
        return " and ".join(tenon), " and ".join(sql)

    def join(self):
        name, source = f"r{len(self.text)}", rng.choice(["a", "b", "crowd", "few", "none"])
        kind = rng.choice(["", "left", "right", "full", "semi", "anti", "nest"])
        tenon, on = self.condition(name, source)
        if not self.is_affordable(source, on):
            return
        if kind in ("semi", "anti"):
            test = "not " * (kind == "anti")
            self.become(f"select * from now l where {test} exists (select 1 from {source} r where {on}) order by rowid")
        elif kind == "nest":
            items = f"select json_group_array(id) from (select id from {source} r where {on} order by id)"
            self.become(f'select *, ({items}) "{name}.id" from now l order by rowid')
            self.names[f"{name}.id"] = "list"
        elif self.become(
            f"select l.*, {self.renamed(name)} from now l {kind} join {source} r on {on} order by l.rowid nulls last, r.id"
        ):
            self.names |= self.fields(name)
        else:
            return
        self.text.append(f"{kind if kind == 'nest' else kind + ' join'} {name} in {source} on {tenon}")

    def is_affordable(self, source, on):
        keys = " and ".join(part for part in on.split(" and ") if " = " in part) or "true"
        pairs = f"select 1 from now l join {source} r on {keys} limit {20 * MOST_ROWS}"
        return db.execute(f"select count(*) from ({pairs})").fetchone()[0] < 20 * MOST_ROWS

    def order(self):
        keys = [(name, rng.choice(["asc", "desc"])) for name in self.pick(rng.choice([1, 2]))]
        self.text.append("order by " + ", ".join(f"{name} {way}" for name, way in keys))
        self.become("select * from now order by " + "".join(f'"{name}" {way} nulls last, ' for name, way in keys) + "rowid")
        if rng.random() < 0.3:
            self.limit()

    def limit(self):
        count = rng.choice([1, 10, size // 3])
        self.text.append(f"limit {count}")
        self.become(f"select * from now where rowid <= {count}")

    def distinct(self):
        keys = self.pick(rng.choice([1, 2]))
        self.text.append("distinct by " + ", ".join(keys))
        quoted = ", ".join(f'"{key}"' for key in keys)
        self.become(f"select * from now where rowid in (select min(rowid) from now group by {quoted}) order by rowid")

    def group(self):
        keys, [number], [anything] = self.pick(rng.choice([0, 1, 1, 2])), self.pick(1, ["int"]), self.pick(1)
        prefix = f"g{len(self.text)}"
        made = {f"{prefix}_{i}": (self.names[key], key, f'"{key}"') for i, key in enumerate(keys)}
        self.text.append("group by " + ", ".join(f"{n} = {key}" for n, (_, key, _) in made.items()) if keys else "group all")
        results = {
            f"{prefix}_sum": ("int", f"sum({number})", f'coalesce(sum("{number}"), 0)'),
            f"{prefix}_count": ("int", f"count({anything})", f'count("{anything}")'),
            f"{prefix}_max": (self.names[anything], f"max({anything})", f'max("{anything}")'),
        }
        if rng.random() < 0.6:
            results[f"{prefix}_list"] = ("list", anything, f'json_group_array("{anything}")')
        self.text += [f"let {name} = {tenon}" for name, (_, tenon, _) in results.items()]
        made |= results
        grouping = "group by " + ", ".join(f'"{key}"' for key in keys) + " order by min(rowid)" if keys else ""
        self.become("select " + ", ".join(f"{sql} {name}" for name, (_, _, sql) in made.items()) + f" from now {grouping}")
        self.names = {name: kind for name, (kind, _, _) in made.items()}

    def rows(self):
        columns = ", ".join(f'"{name}"' for name in self.names)
        kinds = list(self.names.values())
        return [
            [json.loads(value) if kind == "list" and value else value for kind, value in zip(kinds, row)]
            for row in db.execute(f"select {columns} from now order by rowid")
        ]


def main():
    shapes = {"a": (size, 0), "b": (size // 2, 0), "crowd": (size, 0.7), "few": (3, 0.3), "none": (0, 0)}
    script = "".join(make_source(name, *shape) for name, shape in shapes.items())
    wanted = {}
    for number in range(flow_count):
        chain = Chain(rng.choice(["a", "a", "b", "crowd", "few", "few", "none"]))
        for _ in range(rng.randrange(1, 5)):
            rng.choice([chain.join] * 4 + [chain.group] * 2 + [chain.order, chain.distinct])()
        fields = ", ".join(f"f{i}: {name}" for i, name in enumerate(chain.names))
        steps = "\n  ".join(chain.text)
        # Some chains run as a nested query, which has an engine path of its own.
        if number % 4 == 3:
            steps = f"from once in [1] from row in (from r0 in (from x in {steps.split()[3]} where once == 1 map x)\n  " + "\n  ".join(chain.text[1:])
            text = f'flow f{number} {{\n  {steps}\n  map {{ {fields} }})\n  map row\n  into jsonl("f{number}.jsonl")\n}}\n'
        else:
            text = f'flow f{number} {{\n  {steps}\n  map {{ {fields} }}\n  into jsonl("f{number}.jsonl")\n}}\n'
        script += text
        wanted[f"f{number}"] = text, chain.rows()
    with open("main.tenon", "w") as file:
        file.write(script)
    subprocess.run(["tenon", "run", "main.tenon", *sys.argv[4:]], check=True)
    for name, (text, want) in wanted.items():
        got = [list(json.loads(line).values()) for line in open(f"{name}.jsonl")]
        if got != want:
            at = next((i for i, (g, w) in enumerate(zip(got, want)) if g != w), min(len(got), len(want)))
            sys.exit(f"seed {seed}\n{text}{len(got)} rows, not {len(want)}; row {at} is {got[at:at + 1]}, not {want[at:at + 1]}")


main()
