"""What the differential test works on: awkward rows, typed uses of each scalar built-in, and random flows."""

import random
import re

SHAPE = ("{ id: int, i: int, j: int, n: int, m: int, d: decimal(9, 2), e: decimal(15, 4), f: float, g: float, s: text, "
         "t: text, w: text, b: bool, day: date, moment: datetime }")
INTS = [0, 1, -1, 2, 7, -7, 10, 255, 2024, 45292, 2147483647, -2147483648, 3037000500, 2**63 - 1, -2**63, 10**17 + 5]
SMALL = [0, 1, -1, 2, 3, -2, 5, 12, 31, -40]
FLOATS = [0.0, 1.0, -1.0, 0.1, 0.5, 2.5, -2.5, 0.49999999999999994, 9.0, 1e15 + 0.5, 1e300, 1e-300, 123456.789]
TEXTS = ["", " ", "a", "A", "a ", "ab", "abcabc", "b", "Émile", "émile", "e\u0301", "Straße", "ΟΔΟΣ", "İı", "ǆ", "ﬁ", "東京",
         "😀x", "\uff5e", "50%_\\", "it's; ${x} --", 'a"b,c', "\u00a0x\u3000", "\tx\n", "a\r\nb", "hi THOMAS", "a+b ~*/"]
WORDS = ["42", "-7", "007", " 42 ", "12x", "1,234", "2.50", "-0.5", "1e3", "9223372036854775808", "Yes", "no", "417A", "Zm9vYg==",
         "2024-02-29", "2023-02-29", "25.03.2024", "05:09:08", "05:09:08.750", "2024-01-09T05:09:08", "2024-01-09 05:09:08.000001",
         "2024-01-09T14:09:08+09:00", "2024-01-09T05:09:08.250Z", ""]
DAYS = ["2024-01-31", "2024-02-29", "2023-12-31", "1970-01-01", "1969-12-31", "1582-10-10", "0001-01-01", "9999-12-31", "2001-02-18"]
MOMENTS = ["2024-01-31 05:09:08", "2024-03-31 01:30:00.250000", "2025-10-26 00:30:00", "1969-12-31 23:59:59.999999",
           "0001-01-01 00:00:00", "9999-12-31 23:59:59.999999", "2001-02-16 20:38:40.000001"]
POOLS = {
    "i": INTS, "j": INTS, "n": SMALL, "m": SMALL,
    "d": ["0.00", "0.01", "-0.01", "0.50", "-0.50", "1.50", "2.50", "-2.50", "3.00", "1.15", "9999999.99", "-1250.00"],
    "e": ["0.0000", "0.0005", "-0.3333", "1.0050", "2.5000", "3.0000", "-42.4382", "99999999999.9999"],
    "f": FLOATS, "g": FLOATS, "s": TEXTS, "t": ["", "a", "A", "b", "ab", "a ", " ", "é", "%_", "\\", "😀", "xa"], "w": WORDS,
    "b": [True, False], "day": DAYS, "moment": MOMENTS,
}

# Types: int, a small int (n), decimal, float, text (s), text to be read (w), bool, Date, dateTime, timestamp (Z), time of
# day (t), duration (u) and bytes (y).
LEAVES = {
    "i": ["r.i", "r.j", "r.n", "3", "-1"], "n": ["r.n", "r.m", "2"], "d": ["r.d", "r.e", "1.25"], "f": ["r.f", "r.g", "25e-1"],
    "s": ["r.s", "r.t", "r.t", '"a"', '"é\'\\\\;"'], "w": ["r.w"], "b": ["r.b", "(r.n > 1)"], "D": ["r.day", "date(r.moment)"],
    "T": ["r.moment", "datetime(r.day)"], "Z": ['from_zone(r.moment, "UTC")'], "t": ["time(r.moment)"],
    "u": ["(r.n * 12h)", "90m"], "y": ["bytes(r.s)"],
}


def compare(symbol):
    return " ; ".join(f"b <{a}> {symbol} <{b}>" for a, b in ["ii", "ss", "dd", "id", "ff", "DD"])


def rounding(name):
    return f"d {name}(<d>) ; d {name}(<d>, 1) ; d {name}(<d>, -2) ; i {name}(<i>, -1) ; f {name}(<f>)"


# Each use is its result's type and an expression, in which <i> stands for any int.
USES = {
    "+": "i <i> + <i> ; d <d> + <d> ; d <i> + <d> ; f <f> + <f> ; D <D> + <u> ; T <T> + <u> ; T <D> + <t> ; t <t> + <u>",
    "-": "i <i> - <i> ; d <d> - <d> ; f <f> - <f> ; D <D> - <u> ; T <T> - <u> ; u <T> - <T> ; u <D> - <D>",
    "*": "i <i> * <i> ; d <d> * <d> ; d <i> * <d> ; f <f> * <f>",
    "/": "d <i> / <i> ; d <d> / <d> ; d <d> / <n> ; f <f> / <f>",
    "%": "i <i> % <i> ; d <d> % <d> ; i <i> % 3",
    "negate": "i -<i> ; d -<d> ; f -<f>",
    **{symbol: compare(symbol) for symbol in ["==", "!=", "<", "<=", ">", ">="]},
    "in": 'b <i> in [1, 7] ; b <s> in ["a", "émile"] ; b <n> not in [1, null] ; b <d> in [0.5, 3]',
    "is null": "b <s> is null ; b <i> is not null", "not": "b not <b>", "||": "s <s> || <s> ; y <y> || <y>",
    "and": "b <b> and <b> ; b r.m != 0 and div(<i>, r.m) > 1", "or": "b <b> or <b> ; b r.m == 0 or <i> % r.m == 1",
    "??": "i <i> ?? <i> ; s <s> ?? <s> ; d <d> ?? <i> ; i r.n ?? div(1, <n>)",
    "if": "i if <b> then <i> else <i> ; s if <b> then <s> else <s> ; d if <b> then <d> else <n>",
    "text": 's text(<i>) ; s text(<d>) ; s text(<b>) ; s text(<T>) ; s text(<D>, format: "%d.%m.%Y") ; s text(<f>)',
    "int": "i int(<w>) ; i int(<d>) ; i int(<b>) ; i int(<f>)",
    "decimal": "d decimal(<w>, 9, 2) ; d decimal(<i>, 9, 2) ; d decimal(<d>, 5, 1)",
    "float": "f float(<w>) ; f float(<i>) ; f float(<d>)", "bool": "b bool(<w>) ; b bool(<i>)",
    "date": 'D date(<w>) ; D date(<w>, format: "%d.%m.%Y") ; D date(<T>)', "time": "t time(<w>) ; t time(<T>)",
    "datetime": "T datetime(<w>) ; T datetime(<D>)", "timestamp": "Z timestamp(<w>)", "duration": "u duration(<w>)",
    "bytes": "y bytes(<s>)", "length": "i length(<s>) ; i length(<y>)", "byte_length": "i byte_length(<s>)",
    **{name: f's {name}(<s>) ; s {name}(<s>, <s>) ; s {name}(<s>, "a")' for name in ["trim", "ltrim", "rtrim"]},
    **{name: f"s {name}(<s>, 4) ; s {name}(<s>, r.n, <s>)" for name in ["pad_left", "pad_right"]},
    **{name: f"s {name}(<s>, <i>) ; s {name}(<s>, <n>) ; s {name}(<s>, 2)" for name in ["left", "right"]},
    "substring": "s substring(<s>, <i>) ; s substring(<s>, <n>, <n>) ; s substring(<s>, 2, 3)",
    "position": "i position(<s>, <s>)", "replace": "s replace(<s>, <s>, <s>)",
    "translate": 's translate(<s>, "aba😀", "xé") ; s translate(<s>, <s>, "xy")',
    "concat": "s concat(<s>, <i>, <d>)", "concat_ws": "s concat_ws(<s>, <s>, <n>, <b>)",
    **{name: f"s {name}(<s>)" for name in ["upper", "lower", "title", "unaccent", "to_halfwidth", "to_fullwidth", "to_hiragana",
                                           "to_katakana", "url_encode", "url_decode", "md5", "sha256", "base64", "parent_dn", "rdn_value"]},
    "normalize": 's normalize(<s>) ; s normalize(<s>, "NFKD")',
    "differs": "b differs(<s>, <s>) ; b differs(<n>, <n>)",
    **{name: f"b {name}(<s>, <s>)" for name in ["equals_ignore_case", "starts_with", "ends_with", "contains"]},
    "is_empty": "b is_empty(<s>)",
    "matches": r"b matches(<s>, r'^\w+$') ; b matches(<s>, r'^.?x\s$|[^a-z\d]{2,3}')",
    "to_json": "s to_json({ a: <s>, b: [<d>, null], c: <D> })", "from_json": "s to_json(from_json(<w>))",
    "regex_extract": r"s regex_extract(<s>, r'[a-c]+') ; s regex_extract(<w>, r'-(\d+)', 1)",
    "regex_replace": 's regex_replace(<s>, "a", "b")', "from_base64": "y from_base64(<w>)",
    "hex": "s hex(<s>) ; s hex(<i>)", "from_hex": "y from_hex(<w>)", "uuid": "i length(uuid()) + <n>",
    "div": "i div(<i>, <i>) ; d div(<d>, <d>)", "abs": "i abs(<i>) ; d abs(<d>) ; f abs(<f>)",
    "sign": "i sign(<i>) ; i sign(<d>) ; i sign(<f>)",
    "round": rounding("round") + ' ; d round(<d>, mode: "half_even") ; d round(<d>, 3)',
    **{name: rounding(name) for name in ["floor", "ceil", "truncate"]},
    "power": "f power(<f>, <n>)", "sqrt": "f sqrt(<f>)",
    "format_number": 's format_number(<d>, 1, decimal: ",") ; s format_number(<i>, 2) ; s format_number(<d>, 2, thousands: ",")',
    "has_bits": "b has_bits(<i>, <i>)", "set_bits": "i set_bits(<i>, <i>)", "clear_bits": "i clear_bits(<i>, <i>)",
    **{name: f"i {name}(<i>, <i>, <n>) ; s {name}(<s>, <s>) ; d {name}(<d>, <d>) ; D {name}(<D>, <D>)" for name in ["least", "greatest"]},
    "make_date": "D make_date(<i>, <n>, <n>) ; D make_date(2023, 2, <n>)",
    **{name: f"i {name}(<D>) ; i {name}(<T>)" for name in ["year", "month", "day", "weekday"]},
    **{name: f"i {name}(<t>) ; i {name}(<T>)" for name in ["hour", "minute", "second"]},
    "add_days": "D add_days(<D>, <i>) ; T add_days(<T>, <n>)", "add_months": "D add_months(<D>, <i>) ; T add_months(<T>, <n>)",
    "with_parts": "D with_parts(<D>, day: <n>) ; T with_parts(<T>, month: 2)",
    "start_of": 'D start_of(<D>, "quarter") ; D start_of(<D>, "week") ; T start_of(<T>, "month") ; T start_of(<T>, "hour")',
    "days_between": "i days_between(<D>, <D>) ; i days_between(<T>, <D>)", "milliseconds": "i milliseconds(<u>)",
    "now": "b now() > <Z> + 1d * 9999 or year(now()) < 2024", "today": "b year(today()) > <n>",
    "format_time": 's format_time(<T>, "%a %d %b %y, %T")', "to_zone": 'T to_zone(<Z>, "Europe/Berlin") ; T to_zone(<Z>, "UTC")',
    "from_zone": 'Z from_zone(<T>, "Europe/Berlin") ; Z from_zone(<T>, "UTC")', "from_excel_serial": "D from_excel_serial(<i>)",
    "nullif": "s nullif(<s>, <s>) ; i nullif(<i>, <i>)", "fail": 'i if <b> then fail("no") else <i>',
    "switch": 'i switch(<s>, "a", 1, null, 2, <i>)', "try": "i try(<i> * <i>) ; i try(int(<w>))", "rdn": 's rdn("cn", <s>)',
}


def uses(name):
    return [use.split(" ", 1) for use in USES[name].split(" ; ")]


def make_rows(rng: random.Random, count):
    columns = {}
    for name, pool in POOLS.items():
        values = ([*pool, None] * count)[:count]
        rng.shuffle(values)
        columns[name] = values
    return [{"id": place + 1} | {name: values[place] for name, values in columns.items()} for place in range(count)]


def on_columns(template):
    seen = {}

    def leaf(match):
        seen[match[1]] = seen.get(match[1], -1) + 1
        columns = [leaf for leaf in LEAVES[match[1]] if "r." in leaf]
        return columns[seen[match[1]] % len(columns)]

    return re.sub(r"<(\w)>", leaf, template)


def random_expression(rng: random.Random, kind, depth, names):
    choices = [template for name in names for result, template in uses(name) if result == kind]
    if depth == 0 or not choices:
        return rng.choice(LEAVES[kind])
    return "(" + re.sub(r"<(\w)>", lambda hole: random_expression(rng, hole[1], rng.randrange(depth), names), rng.choice(choices)) + ")"


def random_flow(rng: random.Random):
    """Gives steps, two spaces apart, and a text for each row. The order is defined, since both inputs are sorted."""
    steps = ["from r in " + rng.choice(["sorted"] * 4 + ["union(sorted, few)"])]
    shown = ["r.id", "r.t"]
    for step in rng.sample(range(8), rng.randint(1, 4)):
        if step == 0:
            steps.append("where " + rng.choice(["r.n > 0", 'r.t != "a"', "r.m != 0", "r.b", "div(12, r.n) > 1", 'r.t == "a" or r.id > 9']))
        elif step == 1:
            steps.append("let q = " + rng.choice(["r.d * r.n", "r.n / r.m", "try(r.i + r.j)", "r.d - r.e", "r.t ?? r.s"]))
            shown += rng.sample(["q", "r.n"], 1)
        elif step == 2:
            steps.append("order by " + rng.choice(["r.s", "r.t desc", "r.n desc, r.d", "r.b, r.day desc", "r.f"]))
        elif step == 3:
            steps.append(f"limit {rng.randint(1, 12)}")
        elif step == 4:
            steps.append("distinct by " + rng.choice(["r.t", "r.n, r.b", "r.s"]))
        elif step == 5:
            kind = rng.choice(["join", "left join", "right join", "full join", "semi join", "anti join", "lookup"])
            on = rng.choice(["o.n == r.m", "o.t == r.t", "o.id == r.n", "o.d == r.n", "o.t == r.s and o.id != r.id", "o.n < r.m and r.id < 9"])
            steps.append(f"{kind} o in {rng.choice(['few'] * 4 + ['risky'])} on {on}")
            shown += [] if kind in ("semi join", "anti join") else ["o.id", "o is null", "o.fixed"]
        elif step == 6:
            steps.append("let p = " + rng.choice(["row_number()", "previous(r.s)", "last_seen(r.n)", "running_sum(r.d)"]))
            shown.append("p")
        elif rng.random() < 0.3:
            steps.append('require r.id != 20 else "twenty"')
    if rng.random() < 0.45:
        key = rng.choice(["r.t", "r.n", "r.b", "r.d", None])
        steps.append(f"group by key = {key}" if key else "group all")
        shown = ["key"] * bool(key) + rng.sample([
            "count(r)", "count(r.s)", "sum(r.n)", "sum(r.d)", "try(sum(r.i))", "avg(r.n)", "avg(r.d)", "min(r.s)", "max(r.t)", "max(r.day)",
            "any(r.b)", "all(r.b)", "first(r.s)", "last(r.n)", "sum(from x in r where x.m != 0 map div(x.n, x.m))",
            "try(max(from x in r map x.n % x.m))"], 4)
        steps += rng.sample(["limit 3", "where count(r) > 1", "order by count(r) desc"], rng.randint(0, 2))
    return "  ".join(steps), "concat(" + ', "|", '.join(f'text({value}) ?? "null"' for value in shown) + ")"
