"""Write a log, rotating it at random, and kill the run that follows it. Its outputs must be those of a batch run.

Usage: kill_and_rotate.py SEED EVENTS, in a folder with main.tenon, which follows app.log and writes to out/.
"""

import datetime
import os
import random
import shutil
import subprocess
import sys
import time
from pathlib import Path

seed, events = map(int, sys.argv[1:3])
rng = random.Random(seed)
log, whole = Path("app.log"), []


def lines():
    now, waiting = datetime.datetime(2024, 5, 1), []
    while True:
        now += datetime.timedelta(milliseconds=rng.randrange(400))
        if waiting and rng.random() < 0.45:
            yield f"{now.isoformat()}Z RES {waiting.pop(rng.randrange(len(waiting)))} {rng.choice([200, 404, 'x'])}\n"
        else:
            waiting = waiting[-80:] + [f"id{rng.randrange(300)}"]
            yield f"{now.isoformat()}Z REQ {waiting[-1]} /é/{len(whole)}\n"


def append(data):
    with log.open("ab", buffering=0) as file:
        file.write(data)


def rotate():
    for number in range(len(list(Path().glob("app.log.*"))), 0, -1):
        os.rename(f"app.log.{number}", f"app.log.{number + 1}")
    if rng.random() < 0.5:
        log.rename("app.log.1")
    else:
        shutil.copyfile(log, "app.log.1")
        os.truncate(log, 0)


def start():
    return subprocess.Popen(["tenon", "run", "main.tenon"])


def outputs(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def main():
    source, rest = lines(), b""
    whole.extend([b"2024-01-01T00:00:00Z REQ first /start\n", b"2024-01-01T00:00:00Z RES first 200\n"])
    append(b"".join(whole))
    run = start()
    while not Path("out/pairs.csv").exists() or b"/start" not in Path("out/pairs.csv").read_bytes():
        assert run.poll() is None
        time.sleep(0.01)
    for _ in range(events):
        fresh = [next(source).encode() for _ in range(rng.choice([1, 5, 200, 2000]))]
        whole.extend(fresh)
        data = rest + b"".join(fresh)
        cut = len(data) - rng.randrange(12)
        append(data[:cut])
        rest = data[cut:]
        time.sleep(rng.random() * 0.03)
        if run:
            assert run.poll() is None, "the run has ended by itself"
        if run and rng.random() < 0.8:
            run.kill()
            run.wait()
            run = None
        if rng.random() < 0.3:
            append(rest)
            rest = b""
            rotate()
        if not run and rng.random() < 0.9:
            run = start()

    # A pair much later expires every waiting match, and closes every window but its own.
    whole.extend([b"2030-01-01T00:00:00Z REQ last /end\n", b"2030-01-01T00:00:00Z RES last 200\n"])
    append(rest + b"".join(whole[-2:]))
    run = run or start()
    Path("whole.log").write_bytes(b"".join(whole))
    Path("batch.tenon").write_text(
        Path("main.tenon").read_text().replace('"app.log", follow: true', '"whole.log"').replace('"out/', '"batch/')
    )
    subprocess.run(["tenon", "run", "batch.tenon"], check=True)
    want = outputs("batch")
    want["minutes.jsonl"] = b"".join(want["minutes.jsonl"].splitlines(keepends=True)[:-1])
    deadline = time.monotonic() + 30
    while outputs("out") != want and time.monotonic() < deadline and run.poll() is None:
        time.sleep(0.1)
    run.terminate()
    assert run.wait() == 0
    got = outputs("out")
    sys.exit(", ".join(f"{name} differs" for name in want if got.get(name) != want[name]) or 0)


main()
