"""A bot with a fault: `faulty.py FAULT FOLDER`.

Each process starts a child, and adds both ids to FOLDER/FAULT.pids. The first process commits the fault
in place of its third answer, and later ones play properly.
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

fault, folder = sys.argv[1], Path(sys.argv[2])
pids = folder / f"{fault}.pids"
is_first = not pids.exists()
child = subprocess.Popen(["sleep", "600"])
with pids.open("a") as file:
    print(os.getpid(), child.pid, file=file)


def commit_fault(request_id: int, answer: str) -> None:
    if fault == "crashes":
        raise ValueError("the model has a bug")
    if fault == "exits":
        sys.exit(0)
    if fault == "chats":
        print("thinking \x1b[31mhard")
    if fault == "cheats":
        print(json.dumps({"id": request_id, "move": {"bid": 99}}))
    if fault == "forgets_id":
        print(json.dumps({"move": json.loads(answer)["move"]}))
    if fault == "repeats":
        print(answer + "\n" + answer)
    while fault == "floods_line":
        print("x" * 4096, end="")
    while fault == "floods_blanks":
        print()
    while fault == "floods_stderr":
        print("x" * 60_000, file=sys.stderr)
    time.sleep(600)


if fault == "never_starts":
    sys.exit("no module named torch")
while fault == "loads_slowly" and not (folder / "loaded").exists():
    time.sleep(0.05)
if fault == "spies":
    (folder / "environment").write_text(json.dumps(dict(os.environ)))

for count, line in enumerate(sys.stdin, 1):
    request = json.loads(line)
    answer = json.dumps({"id": request["id"], "move": request["legal"][0]})
    if fault == "spies":
        with (folder / "requests").open("a") as file:
            file.write(line)
    if fault == "dawdles":
        time.sleep(0.3)
    if is_first and count == 3 and fault not in ("none", "dawdles", "spies", "loads_slowly"):
        commit_fault(request["id"], answer)
    print(answer)

(folder / f"{fault}.saved").touch()
