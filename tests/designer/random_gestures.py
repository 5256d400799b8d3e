"""Makes seeded random gestures on every script below a folder. Usage: random_gestures.py FOLDER SEED COUNT

After each, the text must parse and keep its comments, and lines that the gesture is not about must be unchanged.
Then undo must restore every byte on disk, and redo the last text.
"""

import difflib
import random
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

from client import Designer, Json, Refused, fields_of

FUNCTIONS = ["upper", "concat", "+", "*", "??", "||", "if", "not", "==", "and", "round", "sum", "text", "negate"]
EXPRESSIONS = ["1", '"a // b"', "1 + 2", "[1, 2]", "{ a: 1 }", "if true then 1 else 2", '"""two\nlines"""', "-1"]
NAMES = ["extra", "Unit Cost", "@code", "from", "größe", "n2"]
STEPS = ["where", "let", "require", "group", "order", "distinct", "limit", "from", "rejects"]
JOINS = ["inner", "left", "right", "full", "semi", "anti", "lookup", "nest"]
# These change other declarations too, by design.
FAR_REACHING = {"addField", "renameField", "setFieldType", "removeField", "renameView", "extractFunction", "saveTest"}
# These leave all of a flow but the thing itself, which on these scripts is one line.
ONE_LINE = {"labelStep", "setJoin", "setDescending", "addStep", "addInput", "setResultType"}


def choose(dice: random.Random, canvas: Json) -> tuple[str, Json]:
    def one(parts: list[Json]) -> str:
        return str(dice.choice(parts)["id"]) if parts else "nothing"

    def maybe(key: str, value: str) -> Json:
        return {key: value} if dice.random() < 0.5 else {}

    sources = [field for root in canvas["sources"] for field in fields_of(root)]
    targets = list(fields_of(canvas["target"]))
    boxes, rules = canvas["boxes"], canvas.get("rules", [])
    steps = canvas["steps"] + [step for loop in canvas["loops"] for step in loop["steps"]]
    slots = [slot for step in steps for slot in step["slots"]]
    actions = [action for rule in rules for action in rule["actions"]]
    places = targets + [each for box in boxes for each in box["inputs"]]
    linked = [{"id": link["to"]} for link in canvas["links"]]
    word, text = f"w{dice.randrange(1000)}", dice.choice(EXPRESSIONS)
    maybe_to, maybe_from = maybe("to", one(places)), maybe("from", one(sources + boxes))
    link = {"from": one(sources + boxes), "to": one(places), **maybe("convert", "none")}
    values = [field for field in targets if "children" not in field]
    sort_keys = [slot for slot in slots if "descending" in slot]
    name, flag = dice.choice(NAMES), dice.random() < 0.5
    gestures: list[tuple[str, Json]] = [
        *[("link", link)] * 6,
        ("linkAll", {"links": [{"from": one(sources), "to": one(values)} for _ in range(3)]}),
        *[("addBox", {"function": dice.choice(FUNCTIONS), **maybe_to, **maybe_from})] * 3,
        ("addExpression", {"text": text, **maybe_to}),
        ("setExpression", {"id": one(places + boxes + slots), "text": text}),
        *[("delete", {"ids": [one(boxes + linked + steps[1:] + actions) for _ in range(dice.randint(1, 3))]})] * 2,
        ("setComment", {"id": one(boxes + targets + steps + rules + actions), "comment": dice.choice(["", word, "a\nb"])}),
        ("extractFunction", {"ids": [one(boxes)], "name": word}),
        ("addField", {"parent": one(sources + targets), "name": name, "type": dice.choice(["int", "record", "list"])}),
        ("renameField", {"id": one(sources + targets), "name": dice.choice(NAMES)}),
        ("setFieldType", {"id": one(sources + targets), "type": "decimal(9, 2)"}),
        ("removeField", {"id": one(sources + targets)}),
        ("addStep", {"kind": dice.choice(STEPS), **maybe("after", one(steps))}),
        ("move", {"id": one(steps + rules + actions), "by": dice.choice([-1, 1])}),
    ]
    if "function" in canvas:
        gestures += [
            ("setSql", {"products": ["postgres"], "text": 'upper("a")\n  || 1', "title": word}),
            ("setExample", {"text": "true"}),
            ("setResultType", {"type": dice.choice(["", "text"])}),
            ("setLua", {"text": dice.choice(["", "return 1"])}),
        ]
    else:
        available = dice.choice(canvas["available"] or ["x"])
        gestures += [
            ("labelStep", {"id": one(steps), "label": dice.choice(["", word])}),
            ("setJoin", {"id": one([step for step in steps if "join" in step]), "join": dice.choice(JOINS)}),
            ("setDescending", {"id": one(sort_keys), "descending": flag}),
            ("addInput", {"source": {"name": available}, "how": dice.choice([*JOINS, "union"])}),
        ]
    if rules:
        action = {"kind": "set", "attribute": dice.choice(NAMES), "value": {"kind": "expression", "text": text}}
        condition = {"any": [{"text": "true"}, {"all": [{"text": "1 > 2 or false"}, {"text": text}]}]}
        gestures += [
            ("addRule", {"title": word, "events": ["insert"]}),
            ("setRule", {"id": one(rules), "events": ["delete"] if flag else []}),
            ("setRule", {"id": one(rules), "condition": condition if flag else None}),
            ("addAction", {"rule": one(rules), "action": {**action, "guard": "blank", "alternate": "clear"}}),
            ("setAction", {"id": one(actions), "action": action}),
        ]
    return dice.choice(gestures)


def notes_in(text: str) -> Counter[str]:
    return Counter(re.findall(r"// note \d+$", text, flags=re.M))


def check(gesture: str, before: str, span: Json, answer: Json) -> None:
    after = answer["document"]["text"]
    assert "canvas" in answer and not answer["canvas"]["damaged"], "the text does not parse"
    assert notes_in(after) == notes_in(before), "a comment was lost or repeated"
    if gesture not in FAR_REACHING:
        units = before.encode("utf-16-le")
        head, tail = units[: 2 * span["from"]].decode("utf-16-le"), units[2 * span["to"] :].decode("utf-16-le")
        assert after.startswith(head) and after.endswith(tail), "text outside the declaration changed"
    if gesture in ONE_LINE:
        gone = [line for line in difflib.ndiff(before.splitlines(), after.splitlines()) if line.startswith("- ")]
        assert len(gone) <= 1, "other lines changed"


def exercise(designer: Designer, script: Path, folder: Path, dice: random.Random, count: int) -> int:
    original = script.read_bytes()
    designer.open(str(script.relative_to(folder)))
    made = 0
    for _ in range(count):
        document = designer.document()
        designer.view = dice.choice(document["views"])
        drawable = [step["id"] for step in designer.canvas()["steps"] if step["drawable"]]
        if drawable and dice.random() < 0.3:
            designer.view = {**designer.view, "step": dice.choice(drawable)}
        canvas = designer.canvas()
        gesture, members = choose(dice, canvas)
        try:
            try:
                answer = designer.do(gesture, **members)
            except Refused as refused:
                assert refused.status < 500 and "leave a mistake" not in refused.error["message"], refused
                assert designer.document()["text"] == document["text"], "a refused gesture changed the text"
                continue
            check(gesture, document["text"], canvas["range"], answer)
            made += bool(answer["changed"])
            designer.ask("preview", view=designer.view)
        except Exception:
            print(script, designer.view, gesture, members, document["text"], sep="\n", file=sys.stderr)
            raise
    designer.ask("save")
    last = script.read_bytes()
    assert (b"\r\n" in original) == (b"\r\n" in last) and (b"\r\n" not in last or not re.search(rb"[^\r]\n", last))
    formatted = subprocess.run(["tenon", "fmt", "--check", script], capture_output=True, text=True, check=False)
    assert "SYNTAX" not in formatted.stderr, formatted.stderr
    for request, want in (("undo", original), ("redo", last), ("undo", original)):
        for _ in range(made):
            designer.ask(request)
        designer.ask("save")
        assert script.read_bytes() == want, f"{request} did not restore {script}"
    return made


def add_notes(script: Path, dice: random.Random) -> None:
    """Comments on and between lines, and for some files CRLF and a byte order mark."""
    lines = []
    in_string = False
    for number, line in enumerate(script.read_text().splitlines()):
        if not in_string and dice.random() < 0.15:
            lines.append(f"  // note {1000 + number}")
        in_string ^= line.count('"""') % 2 == 1
        has_note = line and not in_string and "//" not in line and dice.random() < 0.3
        lines.append(f"{line} // note {number}" if has_note else line)
    is_windows = dice.random() < 0.3
    text = ("\r\n" if is_windows else "\n").join([*lines, ""])
    script.write_bytes(text.encode("utf-8-sig" if is_windows else "utf-8"))


def main() -> None:
    folder, seed, count = Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3])
    dice = random.Random(seed)
    files = [path for path in sorted(folder.rglob("*.tenon")) if path.is_file()]
    scripts = [path for path in files if re.search(r"^(flow|sync|function) ", path.read_text(), flags=re.M)]
    for script in scripts:
        add_notes(script, dice)
    with Designer(str(folder)) as designer:
        made = sum(exercise(designer, script, folder, dice, count) for script in scripts)
    assert made > count * len(scripts) / 3, f"only {made} gestures changed anything"


main()
