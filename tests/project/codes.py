"""Every error code is defined once, has its row in docs/errors.md, and is named by a test."""

import re
import sys
from pathlib import Path

root = Path(sys.argv[1])


def text_of(paths):
    return "\n".join(path.read_text(encoding="utf-8") for path in paths)


sources = [path for path in (root / "src").rglob("*") if path.suffix in (".h", ".cpp")]
unit_tests = [path for path in sources if path.stem.endswith("_test")]
defined = re.findall(r'Code (\w+)\s*\{\s*"([A-Z]+\d{4})",\s*"(\w+)"\}', text_of(set(sources) - set(unit_tests)))
rows = re.findall(r"^\| ([A-Z]+\d{4}) \| `(\w+)` \| \S", (root / "docs/errors.md").read_text(), flags=re.M)
cases = [path for path in (root / "tests").rglob("*.case") if path.parent.name != "project"]
tests = text_of(unit_tests + cases)

problems = [] if defined else ["no code is defined"]
ids = [code for _, code, _ in defined]
for variable, code, name in sorted(defined):
    if ids.count(code) > 1:
        problems.append(f"{code} ({name}) is defined twice")
    if rows.count((code, name)) != 1:
        problems.append(f"{code} ({name}) needs one row in docs/errors.md")
    if not re.search(rf"\b({code}|codes::{variable})\b", tests):
        problems.append(f"{code} ({name}) has no test")
problems += [f"{code} is in docs/errors.md but not in the source" for code, _ in rows if code not in ids]
sys.exit("\n".join(problems) or 0)
