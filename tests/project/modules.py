"""Each module includes only those in the rows above it in ARCHITECTURE.md, and no source file is over 500 lines."""

import re
import sys
from pathlib import Path

root = Path(sys.argv[1])
first_cells = re.findall(r"^\| ((?:`\w+`(?:, )?)+) +\|", (root / "ARCHITECTURE.md").read_text(), flags=re.M)
modules = {folder.name for folder in (root / "src").iterdir() if folder.is_dir()}
rows = {}
for row, cell in enumerate(first_cells):
    for name in re.findall(r"\w+", cell):
        rows.setdefault(name, row)

problems = [f"src/{name} has no row in ARCHITECTURE.md" for name in sorted(modules - rows.keys())]
for path in sorted((root / "src").glob("*/**/*.*")):
    name = path.relative_to(root)
    module, text = name.parts[1], path.read_text(encoding="utf-8")
    if text.count("\n") > 500:
        problems.append(f"{name} is over 500 lines")
    for used in re.findall(r'^\s*#\s*include "([^"/]+)/', text, flags=re.M):
        if used != module and used in rows and module in rows and rows[used] >= rows[module]:
            problems.append(f"{name} includes {used}, which is not above {module}")
sys.exit("\n".join(problems) or 0)
