"""Run the snippets of Markdown pages: snippets.py PAGE...

A page's fenced blocks run in order, in one empty folder with a copy of examples/:

  ```csv file=orders.csv   is saved under that name, whatever its language
  ```tenon                 must pass `tenon check`
  ```console               each `$ command` must print the lines below it, but for times; `...` stands for any lines
"""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"


def shell(command, folder):
    return subprocess.run(["bash", "-c", command], cwd=folder, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)


def without_times(text):
    return re.sub(r"\b[\d.]+ m?s$", "TIME", text.strip("\n"), flags=re.M)


def run_console(body, folder):
    for command, want in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", body, flags=re.M):
        got = shell(command, folder).stdout
        pattern = ".*".join(re.escape(part.strip("\n")) for part in re.split(r"^\.\.\.$", without_times(want), flags=re.M))
        if not re.fullmatch(pattern, without_times(got), flags=re.S):
            yield f"`{command}` printed:\n{got}"


def run_block(info, body, folder):
    if name := re.search(r"\bfile=(\S+)", info):
        (folder / name[1]).parent.mkdir(parents=True, exist_ok=True)
        (folder / name[1]).write_text(body, encoding="utf-8")
    elif info == "console":
        yield from run_console(body, folder)
    elif info == "tenon":
        # A library is kept, for the snippets after it.
        library = re.search(r"^library (\w+)", body, flags=re.M)
        script = folder / (f"libraries/{library[1]}.tenon" if library else "snippet.tenon")
        script.parent.mkdir(exist_ok=True)
        script.write_text(body, encoding="utf-8")
        if (result := shell(f"tenon check {script.relative_to(folder)}", folder)).returncode:
            yield result.stdout


def run_page(page):
    text = page.read_text(encoding="utf-8")
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(EXAMPLES, Path(folder, "examples"), ignore=shutil.ignore_patterns("out"))
        for block in re.finditer(r"^```([^\n]*)\n(.*?)^```$", text, flags=re.M | re.S):
            line = text.count("\n", 0, block.start()) + 1
            for problem in run_block(block[1], block[2], Path(folder)):
                yield f"{page}:{line}: {problem}"
    for link in re.findall(r"\]\((?!\w+:|#)([^)#\s]+)", re.sub(r"```.*?```|`[^`\n]*`", "", text, flags=re.S)):
        if not (page.parent / link).exists():
            yield f"{page}: the link to {link} leads nowhere"


sys.exit("\n".join(problem for page in sys.argv[1:] for problem in run_page(Path(page))) or 0)
