"""What the teacher's buttons do."""

from collections.abc import Mapping, Sequence
from typing import Any

from ..questions import Question, snapshot
from .address import tidy_address
from .identity import key_in
from .room import Room
from .school import School


def create(
    school: School, address: str, title: str, questions: Sequence[Question]
) -> tuple[Room, str]:
    if not school.new_rooms.allows(address):
        raise ValueError("Too many rooms have been created from this network. Try in an hour.")
    made = school.store.create(title, [snapshot(question) for question in questions])
    school.new_rooms.count(address)
    return made


def reopen(school: School, pasted: str) -> tuple[Room, str]:
    key = key_in(pasted)
    if room := school.store.by_key(key):
        return room, key
    raise ValueError(
        "No room on this server has that key. The room was deleted, or is on another computer."
    )


def control(school: School, room: Room, command: Mapping[str, Any]) -> None:
    """Change a room, which the caller must have found by its teacher key."""
    name, value = command.get("command"), str(command.get("value", "")).strip()
    if name == "step":
        school.store.take_step(room, str(command.get("step")), str(command.get("moment")))
    elif name in ("leaderboard", "locked"):
        school.store.set(room, name, bool(value))
    elif name == "address":
        school.store.set(room, name, value and tidy_address(value))
    elif name == "remove" and value.isdecimal() and len(value) < 18:
        school.store.remove(room, int(value))
    elif name == "delete":
        school.delete(room)
    school.hub.announce(room)
