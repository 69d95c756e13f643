"""A small flat with a robot in it, which knows nothing of llmp. The door from the kitchen to the study is locked.

It takes one JSON command a line on stdin, and answers on stdout. Given a file, it keeps its state there.
"""

import json
import sys
from pathlib import Path

DOORS = [{"hall", "kitchen"}, {"hall", "study"}, {"kitchen", "study"}]
LOCKED = [{"kitchen", "study"}]
START = {"robot": "hall", "items": {"mug": "kitchen"}, "holding": [], "found_locked": []}


def obey(state, command, target=None):
    """Why the command cannot be carried out, or None once it has been."""
    here = state["robot"]
    if command == "go":
        if {here, target} not in DOORS:
            return f"no door leads from the {here} to the {target}"
        if {here, target} in LOCKED:
            state["found_locked"].append([here, target])
            return f"the door from the {here} to the {target} is locked"
        state["robot"] = target
    elif command == "grab":
        if state["items"].get(target) != here:
            return f"there is no {target} in the {here}"
        del state["items"][target]
        state["holding"].append(target)
    elif command == "release":
        if target not in state["holding"]:
            return f"the robot holds no {target}"
        state["holding"].remove(target)
        state["items"][target] = here
    return None


def main(file):
    state = json.loads(file.read_text()) if file and file.exists() else START
    for line in sys.stdin:
        error = obey(state, *json.loads(line))
        if file:
            file.write_text(json.dumps(state))
        print(json.dumps({"error": error, "state": state}), flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) > 1 else None)
