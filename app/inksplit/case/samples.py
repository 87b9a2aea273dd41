"""The ready-painted simulated cases that ship with the program."""

from pathlib import Path

from inksplit.storage import resource

SAMPLES = {
    "addition": "An addition in a similar blue",
    "address": "An obliterated address",
    "black": "Black over black, in infrared",
    "faded": "Faded writing under stains",
    "stamp": "A crossed-out stamp",
}


def sample_case(name: str) -> Path:
    return resource(f"samples/{name}.inksplit")
