"""Work out functions on awkward values in `tenon` and in a PostgreSQL server, and compare: against_postgres.py"""

import glob
import json
import os
import random
import subprocess
import sys
import tempfile
from decimal import Decimal
from pathlib import Path

COLUMNS = {  # The type in Tenon, and in PostgreSQL.
    "s": ("text", "text"), "t": ("text", "text"), "u": ("text", "text"), "n": ("int", "int"), "m": ("int", "int"),
    "i": ("int", "bigint"), "j": ("int", "bigint"), "a": ("decimal(38, 2)", "numeric(38, 2)"),
    "b": ("decimal(30, 9)", "numeric(30, 9)"), "f": ("float", "float8"), "d": ("date", "date"), "w": ("datetime", "timestamp"),
}  # fmt: skip
SAME = """length(s); left(s, n); right(s, n); replace(s, t, u); translate(s, t, u); ltrim(s, t); rtrim(s, t); reverse(s)
concat(s, n, a, t); concat_ws(t, s, n, u); starts_with(s, t); md5(s); s || t || u; unaccent(s); s < t; s >= t; a < b; i <= a
least(s, t, u); greatest(a, i); nullif(s, t); nullif(n, m); abs(i); abs(b); sign(b); i + j; i - j; i * j; i % j; -i; a % b
round(b, 3); round(b); floor(b); ceil(b); round(a, -2); sqrt(f); power(f, n); f * f; f / n; make_date(2024, n, m)"""
PAIRS = [(part.strip(), part) for line in SAME.splitlines() for part in line.split(";")] + [
    ("upper(s)", 'upper(s collate "und-x-icu")'),
    ("lower(s)", 'lower(s collate "und-x-icu")'),
    ('title(translate(s, "ßΣ", ""))', """initcap(translate(s, 'ßΣ', '') collate "C.utf8")"""),
    ("byte_length(s)", "octet_length(s)"),
    ("trim(s, t)", "btrim(s, t)"),
    ("substring(s, n)", "substr(s, n)"),
    ("substring(s, n, m)", "substr(s, n, m)"),
    ("position(s, t)", "strpos(s, t)"),
    ("contains(s, t)", "strpos(s, t) > 0"),
    ("ends_with(s, t)", "right(s, length(t)) = t"),
    ("pad_left(s, n, t)", "lpad(s, case when n is not null then greatest(n, length(s)) end, t)"),
    ("pad_right(s, n, t)", "rpad(s, case when n is not null then greatest(n, length(s)) end, t)"),
    ('split(s, t ?? ",")', "string_to_array(s, coalesce(t, ','))"),
    ('normalize(s, "NFD")', "normalize(s, NFD)"),
    ('normalize(s, "NFKC")', "normalize(s, NFKC)"),
    ("base64(s)", "replace(encode(convert_to(s, 'UTF8'), 'base64'), chr(10), '')"),
    ("sha256(s)", "encode(sha256(convert_to(s, 'UTF8')), 'hex')"),
    ("hex(i)", "to_hex(i)"),
    ("matches(s, t)", "s ~ t"),
    ('regex_extract(s, "a(.)?", 1)', "substring(s from 'a(.)?')"),
    (r"""regex_replace(s, "(b*)", r'<\1\&\\>')""", r"regexp_replace(s, '(b*)', '<\1\&\\>', 'g')"),
    ("regex_replace(s, t, u)", "regexp_replace(s, t, u, 'g')"),
    ("differs(s, t)", "s is distinct from t"),
    ("a == b", "a = b"),
    ("n in [m, 2, 3]", "n in (m, 2, 3)"),
    (f"n not in {list(range(-30, 30, 2))}", f"n not in {tuple(range(-30, 30, 2))}"),
    ("a + b", "(a + b)::numeric(38, 9)"),
    ("b - i", "(b - i)::numeric(38, 9)"),
    ("a * b", "(a * b)::numeric(38, 11)"),
    ("i * a", "(i * a)::numeric(38, 2)"),
    ("a / b", "(a::numeric(200, 100) / b)::numeric(38, 6)"),
    ("b / i", "(b::numeric(200, 100) / i)::numeric(38, 9)"),
    ("i / j", "(i::numeric(200, 100) / j)::numeric(38, 6)"),
    ("div(i, j)", "i / j"),
    ("div(a, b)", "div(a, b)::numeric(38)"),
    ("truncate(b, 4)", "trunc(b, 4)"),
    ("round(i, -1)", "round(i::numeric, -1)::bigint"),
    ("round(f, 2)", "round(f::text::numeric, 2)::float8"),
    ("floor(f, -1)", "(floor(f::text::numeric * 0.1) * 10)::float8"),
    ("float(b)", "b::float8"),
    ('format_number(b, 2, thousands: ",")', "to_char(b, 'FM999,999,999,999,999,999,999,990.00')"),
    ("sum([b, b, n])", "(select coalesce(sum(x), 0) from unnest(array[b, b, n]) x)"),
    ("avg([i, j, n])", "(select round(avg(x::numeric(60, 30)), 6) from unnest(array[i, j, n]) x)"),
    ("max([s, t, u])", "(select max(x) from unnest(array[s, t, u]) x)"),
    ("sort([s, t, u])", "(select array_agg(x order by x) from unnest(array[s, t, u]) x)"),
    ('join([s, t], u)', "array_to_string(array[s, t], u)"),
    ("[year(w), month(d), day(w), weekday(d)]",
     "array[extract(year from w), extract(month from d), extract(day from w), extract(isodow from d)]"),
    ("[hour(w), minute(w), second(w)]", "array[extract(hour from w), extract(minute from w), extract(second from w)]"),
    ("add_days(d, n)", "d + n"),
    ("add_months(w, n)", "w + n * interval '1 month'"),
    ("w - n * 90m", "w - n * interval '90 minutes'"),
    ("days_between(d, w)", "w::date - d"),
    ('to_zone(from_zone(w, "UTC"), "America/St_Johns")', "w at time zone 'UTC' at time zone 'America/St_Johns'"),
    *((f'start_of(w, "{unit}")', f"date_trunc('{unit}', w)") for unit in "year quarter month week day hour minute".split()),
]  # fmt: skip


def make_rows(rng):
    def text(most):
        return "".join(rng.choices(rng.choice(["ab", "abAB 1,-", "aébßΣσøЖ東😀 "]), k=rng.randint(0, most)))

    def number(digits, scale=0):
        units = rng.choice([0, 5, 10**digits - 1, rng.randrange(10 ** rng.randint(1, digits)), rng.randrange(1000) * 5])
        return f"{Decimal(f'{rng.choice([units, -units])}e-{scale}'):f}"

    def day():
        month, last = rng.choice([(1, 31), (2, 28), (3, 31), (8, 31), (11, 30), (12, 31)])
        return f"{rng.randint(1940, 2035)}-{month:02}-{rng.choice([1, last, rng.randint(1, last)]):02}"

    def whole():
        return rng.choice([-(2**63), 2**63 - 1, -1, int(number(18)), int(number(9)), int(number(3))])

    for _ in range(1500):
        values = [text(rng.choice([4, 40])), text(2), text(3), rng.randint(-6, 20), rng.randint(-2, 31), whole(), whole(),
                  number(38, 2), number(30, 9), float(number(8, 3)), day(),
                  f"{day()}T{rng.randrange(24):02}:{rng.randrange(60):02}:{rng.randrange(60):02}"]  # fmt: skip
        yield {name: None if rng.random() < 0.05 else value for name, value in zip(COLUMNS, values)}


def ask_tenon(rows):
    Path("in.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    shape = ", ".join(f"{name}: {types[0]}" for name, types in COLUMNS.items())
    names = " ".join(f"let {name} = r.{name}" for name in COLUMNS)
    fields = "\n".join(f"c{n}: try({{ value: {ours} }})" for n, (ours, _) in enumerate(PAIRS))
    flow = f'flow answers {{ from r in rows {names} map {{\n{fields}\n}} into jsonl("out.jsonl") }}'
    Path("main.tenon").write_text(f'source rows = jsonl("in.jsonl") {{ {shape} }}\n{flow}', encoding="utf-8")
    subprocess.run(["tenon", "run", "main.tenon"], check=True)
    return [list(json.loads(line, parse_float=Decimal).values()) for line in open("out.jsonl", encoding="utf-8")]


def ask_postgres(rows):
    shape = ", ".join(f"{name} {types[1]}" for name, types in COLUMNS.items())
    script = ["create extension unaccent;", f"create table given (id serial, {shape});"]
    script.append(f"insert into given ({', '.join(COLUMNS)}) select * from json_to_recordset($${json.dumps(rows)}$$) r({shape});")
    for n, (_, theirs) in enumerate(PAIRS):
        script.append(f"""create function c{n}({shape}) returns jsonb language plpgsql as $body$ begin
            return jsonb_build_object('value', {theirs}); exception when data_exception then return null; end $body$;""")
    calls = ", ".join(f"c{n}({', '.join(COLUMNS)})" for n in range(len(PAIRS)))
    script.append(f"select to_jsonb(array[{calls}]) from given order by id;")

    programs = Path(max(glob.glob("/usr/lib/postgresql/*/bin")))
    with tempfile.TemporaryDirectory() as home:
        os.chmod(home, 0o777)
        account = {"cwd": home, "user": "nobody" if os.geteuid() == 0 else None, "stdout": subprocess.DEVNULL}
        subprocess.run([programs / "initdb", "-D", "data", "-U", "test", "-A", "trust", "-E", "UTF8", "--locale=C", "-N"], check=True, **account)
        control = [programs / "pg_ctl", "-D", "data", "-o", f"-F -h '' -k {home}", "-l", "log"]
        subprocess.run([*control, "start"], check=True, **account)
        try:
            client = [programs / "psql", "-XAtq", "-h", home, "-U", "test", "-v", "ON_ERROR_STOP=1", "postgres"]
            answers = subprocess.run(client, input="\n".join(script), stdout=subprocess.PIPE, encoding="utf-8", check=True)
        finally:
            subprocess.run([*control, "-m", "immediate", "stop"], **account)
    return [json.loads(line, parse_float=Decimal) for line in answers.stdout.splitlines()]


rows = list(make_rows(random.Random(1)))
problems = {}
for row, got, want in zip(rows, ask_tenon(rows), ask_postgres(rows), strict=True):
    for (expression, _), ours, theirs in zip(PAIRS, got, want, strict=True):
        if expression.startswith("float"):  # One large float has two shortest spellings.
            ours, theirs = (answer["value"] and float(answer["value"]) for answer in (ours, theirs))
        if ours != theirs:
            problems.setdefault(expression, f"{expression} on {row}\n  gave {ours}, and PostgreSQL {theirs}")
sys.exit("\n".join(problems.values()) or 0)
