"""The settings and the lines that all drivers share."""

import os
import sys
from collections.abc import Iterator
from typing import NamedTuple

BOOTSTRAP = os.environ["BOOTSTRAP"]
ACKS = int(os.environ["ACKS"])
IDEMPOTENCE = os.environ["IDEMPOTENCE"] == "true"
RETRIES = int(os.environ["RETRIES"])
MAX_IN_FLIGHT = int(os.environ["MAX_IN_FLIGHT"])
REQUEST_TIMEOUT_MS = int(os.environ["REQUEST_TIMEOUT_MS"])
DELIVERY_TIMEOUT_MS = int(os.environ["DELIVERY_TIMEOUT_MS"])
PAUSE_MS = int(os.environ["PAUSE_MS"])


class Message(NamedTuple):
    topic: str
    partition: int
    record: str

    def acked(self, offset: "int | None") -> None:
        say("acked", *self, -1 if offset is None else offset)

    def failed(self, error: str) -> None:
        say("failed", *self, error)


def say(*words: object) -> None:
    # One write keeps the lines of two threads apart.
    sys.stdout.write(" ".join(map(str, words)) + "\n")
    sys.stdout.flush()


def messages() -> Iterator[Message]:
    say("ready")
    for line in sys.stdin:
        verb, topic, partition, record = line.split()
        if verb == "send":
            yield Message(topic, int(partition), record)
