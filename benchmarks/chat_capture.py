"""Which real messages make an active lesson through the prompt hook. Each gets an empty store."""

from __future__ import annotations

import argparse
from pathlib import Path

from benchmarks.scratch import rows, scratch, share


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("messages", type=Path, help="JSON Lines with text, label and prev_action")
    messages = rows(parser.parse_args().messages)
    taught = []
    for message in messages:
        with scratch() as place:
            tool, _, command = (message.get("prev_action") or "").partition(" [said]")[0].partition(": ")
            if tool in ("[tool] Bash", "[tool] exec_command"):
                place.send(place.event("PreToolUse", tool_name="Bash", tool_input={"command": command}))
            answer = place.send(place.event("UserPromptSubmit", prompt=message["text"]))
            assert "skipped" not in answer.get("systemMessage", ""), answer
            for lesson in place.memory.lessons()[:1]:
                taught.append(message)
                print(f"{message['label']:8} {lesson.text}")
    for name, durable in (("durable", True), ("not durable", False)):
        part, whole = (sum((each["label"] == "durable") == durable for each in group) for group in (taught, messages))
        print(f"{name}: {share(part, whole)} made an active lesson")


if __name__ == "__main__":
    main()
