"""Check with `tenon` that expressions are true: truths.py FILE

FILE has an expression on each line; of a Markdown page, only the `example` blocks count. `EXPRESSION fails CODE WORDS`
says instead that it makes a bad record with that code, whose message holds the words. Lines that start with `function`
are declared for the rest.
"""

import json
import re
import subprocess
import sys
from pathlib import Path

path = Path(sys.argv[1])
text = path.read_text(encoding="utf-8")
if path.suffix == ".md":
    text = "".join(re.findall(r"^```example\n(.*?)^```$", text, flags=re.M | re.S))
lines = [line for line in text.splitlines() if line and not line.startswith("//")]
script = [line for line in lines if line.startswith("function ")]
claims = [line.partition(" fails ") for line in lines if line not in script]
assert claims, "nothing to check"

rows = ", ".join(str(n) for n in range(len(claims) + 1))
branches = "".join(f"  {n}, to_json({expression}),\n" for n, (expression, _, _) in enumerate(claims))
script.append(f'flow truths {{ from n in [{rows}] map {{ n, got: switch(n,\n{branches}"") }}')
script.append('into jsonl("got.jsonl") rejects into jsonl("failed.jsonl") }')
Path("truths.tenon").write_text("\n".join(script), encoding="utf-8")
if (run := subprocess.run(["tenon", "run", "truths.tenon"], stderr=subprocess.PIPE, text=True)).returncode:
    sys.exit("\n".join(part for part in re.split(r"\n(?=\S+:\d+:\d+)", run.stderr) if "warning" not in part.split("\n")[0]))

results = {row["n"]: row["got"] for row in map(json.loads, open("got.jsonl", encoding="utf-8"))}
rejects = map(json.loads, open("failed.jsonl", encoding="utf-8"))
problems = []
for n, (expression, fails, want) in enumerate(claims):
    if n in results:
        if fails or results[n] != "true":
            problems.append(f"{expression}\n  gave {results[n]}")
        continue
    reject = next(rejects)
    code, _, words = want.partition(" ")
    if reject["message_code"] != code or words not in reject["error_message"]:
        problems.append(f"{expression}\n  failed with {reject['message_code']} {reject['error_message']}")
sys.exit("\n".join(problems) or 0)
