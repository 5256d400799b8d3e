"""The jobs of bench/shapes, and the shell commands that make their inputs from $ROWS."""

from dataclasses import dataclass


@dataclass
class Job:
    inputs: list[str]
    tenon: str = ""
    duckdb: str = ""
    polars: str = ""
    command: str = "run job.tenon"
    pipe: str = ""


def made(name: str, columns: str, rows: str = "$ROWS", options: str = "") -> str:
    table = f"select {columns} from (select i, hash(i) h from range({rows}) t(i))"
    return f'duckdb -c "copy ({table}) to \'{name}\' {options}"'


PEOPLE = """i id, (h % 5000)::int store, 'user' || h % ($ROWS // 4) || '@example.org' email,
  ['Ada Costa', 'Bo Müller', 'chen wei ', 'Priya Patel, MD'][(1 + h // 7 % 4)::int] || ' ' || h % 97 as name,
  (h % 100000 / 100)::decimal(9, 2) amount, date '2020-01-01' + (h // 3 % 1500)::int as day,
  timestamp '2024-01-01' + to_seconds(h // 5 % 30000000) seen, if(h % 10 < 7, 1, h // 11 % ($ROWS // 4))::int skew"""
SHAPE = "{ id: int, store: int, email: text, name: text, amount: decimal(9, 2), day: date, seen: datetime, skew: int }"
TYPES = "id:'bigint', store:'int', email:'text', name:'text', amount:'decimal(9,2)', day:'date', seen:'timestamp', skew:'int'"
SCHEMA = (
    "schema=dict(id=pl.Int64, store=pl.Int32, email=pl.String, name=pl.String, amount=pl.Decimal(9, 2), day=pl.Date,"
    " seen=pl.Datetime, skew=pl.Int32)"
)
JSON_SCHEMA = SCHEMA.replace("pl.Decimal(9, 2)", "pl.Float64").replace("pl.Datetime", "pl.String").replace("pl.Date", "pl.String")
FIELDS = ["id", "store", "email", "name", "amount", "day", "seen", "skew"]
ORDERS = [FIELDS[n:] + FIELDS[:n][::-1] for n in range(8)]
SHUFFLED = " ".join(f"when {n} then to_json(struct_pack({', '.join(order)}))" for n, order in enumerate(ORDERS))
CJK = "['東京都港区', '大阪市北区梅田', 'Привет, мир', '서울특별시'][(1 + h // {} % 4)::int] || h % 89"

INPUTS = {
    "people.csv": made("people.csv", PEOPLE),
    "people.jsonl": made("people.jsonl", PEOPLE),
    "people.csv.gz": made("people.csv.gz", PEOPLE),
    "people.csv.zst": made("people.csv.zst", PEOPLE),
    "quoted.csv": made("quoted.csv", PEOPLE, options="(force_quote *)"),
    "users.csv": made("users.csv", "i uid, 'user' || i || '@example.org' mail, 'team ' || h % 300 team", "$ROWS // 4"),
    "wide.csv": made("wide.csv", ", ".join(f"hash(i, {n}) % 10000 c{n}" for n in range(300)), "$ROWS // 20"),
    "cjk.csv": made("cjk.csv", ", ".join(f"{CJK.format(n + 1)} c{n}" for n in range(4))),
    "long.csv": made("long.csv", "i c0, repeat(md5(h::text) || ', ', (20 + h % 200)::int) c1", "$ROWS // 40"),
    "floats.csv": made("floats.csv", ", ".join(f"hash(i, {n}) / 7e{n + 12} c{n}" for n in range(4))),
    "nulls.csv": made("nulls.csv", ", ".join(f"if(hash(i, {n}) % 10 = 0 or {n} = 0, h % 999, null) c{n}" for n in range(20))),
    "shuffled.jsonl": f"duckdb -c \"copy (select case hash(id) % 8 {SHUFFLED} end from 'people.csv')"
    " to 'shuffled.jsonl' (format csv, header false, quote '', escape '')\"",
    "indented.json": "head -n $((ROWS / 2)) people.jsonl | sed '1s/^/[/; $!s/$/,/; $s/$/]/; s/[{,]\"/\\x01&/g; s/\\x01\\(.\\)/\\1\\n    /g' >indented.json",
    "parts": "mkdir parts; tail -n +2 people.csv | head -n $((ROWS / 6))"
    " | split -l 100 -a 5 -d --filter='{ head -1 people.csv; cat; } >$FILE.csv' - parts/",
    "deep.xml": "awk -v n=$((ROWS / 10)) 'BEGIN { for (d = 0; d < 40; d++) { a = a \"<g>\"; z = z \"</g>\" } print \"<r>\";"
    " for (i = 0; i < n; i++) print \"<p>\" a i z \"<id>\" i \"</id></p>\"; print \"</r>\" }' >deep.xml",
    "people.xlsx": "head -n $((ROWS / 10)) people.csv >some.csv; tenon convert some.csv people.xlsx",
}


def flow(source: str, steps: str = "", target: str = "out.csv") -> str:
    kind = target.split(".")[1]
    return f'source s = {source}\nsource users = csv("users.csv") {{ uid: int, mail: text, team: text }}\nflow job {{ from r in s {steps} into {kind}("{target}") }}'


def copy(query: str, target: str = "out.csv") -> str:
    return f"copy ({query}) to '{target}'"


def read(name: str, extra: str = "") -> str:
    return f"read_csv('{name}', header=true, auto_detect=false, columns={{{TYPES}}}{extra})"


def people(steps: str, sql: str, polars: str, name: str = "people.csv", path: str = "", target: str = "out.csv") -> Job:
    """`sql` reads the table p, and `polars` follows a scan. Both may name the users."""
    path = path or name
    users = "read_csv('users.csv', header=true, auto_detect=false, columns={uid:'int', mail:'text', team:'text'})"
    sink = "sink_ndjson" if target.endswith("jsonl") else "sink_csv"
    scan = f"users = pl.scan_csv('users.csv', schema=dict(uid=pl.Int32, mail=pl.String, team=pl.String))\npl.scan_csv('{path}', {SCHEMA})"
    return Job(
        ["people.csv", "users.csv", name],
        flow(f'csv("{path}") {SHAPE}', steps, target),
        copy(f"with p as (from {read(path)}), users as (from {users}) {sql}", target),
        f"{scan}{polars}.{sink}('{target}')" if target.count(".") == 1 else "",
    )


def table(name: str, count: int, tenon: str, sql: str, polars: str) -> Job:
    columns = [f"c{n}" for n in range(count)]
    types = ", ".join(f"{column}:'{sql}'" for column in columns)
    return Job(
        [name],
        flow(f'csv("{name}") {{ {", ".join(f"{column}: {tenon}" for column in columns)} }}'),
        copy(f"from read_csv('{name}', header=true, auto_detect=false, columns={{{types}}})"),
        f"pl.scan_csv('{name}', schema=dict.fromkeys({columns}, pl.{polars})).sink_csv('out.csv')",
    )


def documents(name: str, kind: str, polars: str, needs: str = "people.csv") -> Job:
    return Job(
        [needs, name],
        flow(f'{kind}("{name}") {SHAPE}'),
        copy(f"from read_json('{name}', columns={{{TYPES}}})"),
        f"pl.{polars}('{name}', {JSON_SCHEMA}).lazy().sink_csv('out.csv')",
    )


def only_tenon(source: str, inputs: list[str], target: str) -> Job:
    return Job(["people.csv", *inputs], f"source s = {source}\nflow job {{ from r in s into {target} }}")


JOBS = {
    "300_columns": table("wide.csv", 300, "int", "int", "Int32"),
    "not_ascii": table("cjk.csv", 4, "text", "text", "String"),
    "long_values": table("long.csv", 2, "text", "text", "String"),
    "floats": table("floats.csv", 4, "float", "double", "Float64"),
    "mostly_nulls": table("nulls.csv", 20, "int", "int", "Int32"),
    "all_quoted": people("", "from p", "", "quoted.csv"),
    "from_gzip": people("", "from p", "", "people.csv.gz"),
    "from_zstd": people("", "from p", "", "people.csv.zst"),
    "to_gzip": people("", "from p", "", target="out.csv.gz"),
    "to_jsonl": people("", "from p", "", target="out.jsonl"),
    "many_files": people("", "from p", "", "parts", "parts/*.csv"),
    "pipe": Job(["people.csv"], flow(f'csv("-") {SHAPE}'), copy(f"from {read('/dev/stdin')}"), pipe="people.csv"),
    "from_jsonl": documents("people.jsonl", "jsonl", "scan_ndjson"),
    "shuffled_keys": documents("shuffled.jsonl", "jsonl", "scan_ndjson"),
    "indented_array": documents("indented.json", "json", "read_json", "people.jsonl"),
    "filter": people("where r.store == 7 map { r.id }", "select id from p where store = 7", ".filter(col('store') == 7).select('id')"),
    "sum_all": people("group all map { total: sum(r.amount) }", "select sum(amount) from p", ".select(col('amount').sum())"),
    "few_groups": people(
        "group by k = r.store map { k, n: count(r), total: sum(r.amount), last: max(r.day) }",
        "select store, count(*), sum(amount), max(day) from p group by 1",
        ".group_by('store').agg(pl.len(), col('amount').sum(), col('day').max())",
    ),
    "text_groups": people(
        "group by k = r.email map { k, n: count(r), total: sum(r.amount) }",
        "select email, count(*), sum(amount) from p group by 1",
        ".group_by('email').agg(pl.len(), col('amount').sum())",
    ),
    "two_key_groups": people(
        "group by a = r.store, b = r.day map { a, b, n: count(r) }",
        "select store, day, count(*) from p group by 1, 2",
        ".group_by('store', 'day').agg(pl.len())",
    ),
    "distinct": people("distinct by r.email", "select distinct on (email) * from p", ".unique('email', keep='first')"),
    "text_join": people(
        "join u in users on u.mail == r.email map { r.id, r.name, u.team }",
        "select id, name, team from p join users on mail = email",
        ".join(users, left_on='email', right_on='mail').select('id', 'name', 'team')",
    ),
    "skewed_join": people(
        "join u in users on u.uid == r.skew map { r.id, r.name, u.team }",
        "select id, name, team from p join users on uid = skew",
        ".join(users, left_on='skew', right_on='uid').select('id', 'name', 'team')",
    ),
    "anti_join": people(
        "anti join u in users on u.uid == r.id map { r.id }",
        "select id from p anti join users on uid = id",
        ".join(users.cast({'uid': pl.Int64}), left_on='id', right_on='uid', how='anti').select('id')",
    ),
    "sort": people("order by r.amount desc, r.day", "from p order by amount desc, day", ".sort('amount', 'day', descending=[True, False])"),
    "text_sort": people("order by r.email", "from p order by email", ".sort('email')"),
    "top_ten": people("order by r.seen desc limit 10", "from p order by seen desc limit 10", ".sort('seen', descending=True).head(10)"),
    "running": people(
        "map { n: row_number(), total: running_sum(r.store), before: previous(r.id) }",
        "select row_number() over (), sum(store) over (rows unbounded preceding), lag(id) over () from p",
        ".with_row_index().select('index', col('store').cast(pl.Int64).cum_sum(), col('id').shift())",
    ),
    "text_functions": people(
        'map { a: upper(r.name), b: replace(r.email, "@", " at "), c: substring(trim(r.name), 2, 6), d: length(r.name) }',
        "select upper(name), replace(email, '@', ' at '), substring(trim(name), 2, 6), length(name) from p",
        ".select(a=col('name').str.to_uppercase(), b=col('email').str.replace_all('@', ' at ', literal=True),"
        " c=col('name').str.strip_chars().str.slice(1, 6), d=col('name').str.len_chars())",
    ),
    "regex": people(
        r"""map { a: regex_extract(r.email, r'(\d+)@', 1), b: regex_replace(r.name, r'\s+', "_"), c: matches(r.name, r'M(D|ü)') }""",
        r"select regexp_extract(email, '(\d+)@', 1), regexp_replace(name, '\s+', '_', 'g'), regexp_matches(name, 'M(D|ü)') from p",
        r".select(a=col('email').str.extract(r'(\d+)@'), b=col('name').str.replace_all(r'\s+', '_'), c=col('name').str.contains('M(D|ü)'))",
    ),
    "hashes": people("map { a: md5(r.email), b: sha256(r.name) }", "select md5(email), sha256(name) from p", ""),
    "numbers": people(
        "map { a: round(r.amount * 1.19, 2), b: sqrt(r.store), c: r.id % 7, d: abs(r.amount - 500) }",
        "select round(amount * 1.19, 2), sqrt(store), id % 7, abs(amount - 500) from p",
        ".select(a=(col('amount') * pl.lit('1.19').cast(pl.Decimal(3, 2))).round(2), b=col('store').sqrt(), c=col('id') % 7, d=(col('amount') - 500).abs())",
    ),
    "times": people(
        'map { a: format_time(r.seen, "%d.%m.%Y %H:%M"), b: add_months(r.day, 1), c: weekday(r.day), d: start_of(r.seen, "month") }',
        "select strftime(seen, '%d.%m.%Y %H:%M'), (day + interval 1 month)::date, isodow(day), date_trunc('month', seen) from p",
        ".select(a=col('seen').dt.strftime('%d.%m.%Y %H:%M'), b=col('day').dt.offset_by('1mo'), c=col('day').dt.weekday(), d=col('seen').dt.truncate('1mo'))",
    ),
    "lists": people(
        'from word in split(r.name, " ") map { r.id, word }',
        "select id, unnest(string_split(name, ' ')) from p",
        ".select('id', col('name').str.split(' ')).explode('name')",
    ),
    "convert": Job(["people.csv"], duckdb=copy("from 'people.csv'", "out.jsonl"), command="convert people.csv out.jsonl"),
    "infer": Job(["people.csv"], duckdb="describe from read_csv('people.csv', sample_size=-1)", command="infer people.csv"),
    "preview": Job(["people.csv"], flow(f'csv("people.csv") {SHAPE}'), f"from {read('people.csv')} limit 10", command="preview job.tenon"),
    "deep_xml": only_tenon('xml("deep.xml", each: "r/p") { id: int }', ["deep.xml"], 'csv("out.csv")'),
    "to_xml": only_tenon(f'csv("people.csv") {SHAPE}', [], 'xml("out.xml", each: "people/person")'),
    "from_xlsx": only_tenon('xlsx("people.xlsx")', ["people.xlsx"], 'csv("out.csv")'),
}
JOBS["hashes"].polars = ""
