"""Drives librdkafka's consumer and producer, through the binding of its own makers."""

import sys
from os import environ as env

from confluent_kafka import Consumer, KafkaException, Producer, TopicPartition

Settings = dict[str, str | int | float | bool | None]

CALL_SECONDS = int(env["CALL_MS"]) / 1000
COMMON: Settings = {
    "bootstrap.servers": env["BOOTSTRAP"],
    "client.id": env["CLIENT_ID"],
    "retry.backoff.ms": 20,
    "reconnect.backoff.ms": 20,
    "reconnect.backoff.max.ms": 20,
    "enable.metrics.push": False,
    # With one broker, any cut connection would start a new bootstrap, in which a
    # producer can hang.
    "metadata.recovery.strategy": "none",
}
CONSUMER: Settings = {
    "group.id": env["GROUP"],
    "partition.assignment.strategy": "range",
    "session.timeout.ms": env["SESSION_MS"],
    "heartbeat.interval.ms": env["TIMER_MS"],
    "max.poll.interval.ms": 600_000,
    "enable.auto.commit": env["COMMIT"] != "manual",
    "enable.auto.offset.store": env["COMMIT"] == "auto",
    "auto.commit.interval.ms": env["TIMER_MS"],
    "auto.offset.reset": env["RESET"],
    "isolation.level": env["ISOLATION"],
    "fetch.wait.max.ms": 20,
}


def offsets(args: list[str]) -> list[TopicPartition]:
    pairs = (map(int, arg.split(":")) for arg in args)
    return [TopicPartition(env["INPUT"], number, offset) for number, offset in pairs]


class Driver:
    """Has a method for each line."""

    consumer: Consumer
    producer: Producer | None = None
    transactional = begun = False

    def subscribe(self) -> None:
        self.consumer = Consumer(COMMON | CONSUMER)
        self.consumer.subscribe([env["INPUT"]])

    def poll(self) -> list[str]:
        return [
            f"{m.partition()}:{m.offset()}:{(m.value() or b'').decode()}"
            for m in self.consumer.consume(3, 0.02)
            if not m.error()
        ]

    def begin(self) -> Producer:
        if self.producer is None:
            self.producer = Producer(COMMON | {"enable.idempotence": True})
        elif self.transactional and not self.begun:
            self.producer.begin_transaction()
            self.begun = True
        return self.producer

    def write(self, value: str) -> None:
        errors = []
        producer = self.begin()
        producer.produce(
            env["OUTPUT"],
            value.encode(),
            partition=0,
            on_delivery=lambda error, _: errors.append(error),
        )
        producer.flush()
        if errors[0] is not None:
            raise KafkaException(errors[0])

    def commit(self, *args: str) -> None:
        self.consumer.commit(offsets=offsets(list(args)), asynchronous=False)

    def mark(self, *args: str) -> None:
        self.consumer.store_offsets(offsets=offsets(list(args)))

    def init(self, transactional_id: str) -> None:
        message_ms = min(env["CALL_MS"], env["TRANSACTION_MS"], key=int)
        self.producer = Producer(
            COMMON
            | {
                "transactional.id": transactional_id,
                "transaction.timeout.ms": env["TRANSACTION_MS"],
                "message.timeout.ms": message_ms,
                "linger.ms": 0,
            }
        )
        self.transactional, self.begun = True, False
        self.producer.init_transactions(CALL_SECONDS)

    def discard(self) -> None:
        self.producer = None

    def offsets(self, *args: str) -> None:
        self.begin().send_offsets_to_transaction(
            offsets(list(args)), self.consumer.consumer_group_metadata(), CALL_SECONDS
        )

    def end(self, outcome: str) -> None:
        if self.begun and outcome == "commit":
            self.begin().commit_transaction(CALL_SECONDS)
        elif self.begun:
            self.begin().abort_transaction(CALL_SECONDS)
        self.begun = False

    def committed(self) -> list[str]:
        assigned = self.consumer.assignment()
        found = self.consumer.committed(assigned, CALL_SECONDS) if assigned else []
        return [f"{at.partition}:{at.offset}" for at in found if at.offset >= 0]

    def seek(self, *args: str) -> None:
        assigned = [at.partition for at in self.consumer.assignment()]
        for target in offsets(list(args)):
            if target.partition in assigned:
                self.consumer.seek(target)

    def close(self) -> None:
        self.consumer.close()


driver = Driver()
print("= ok", flush=True)
for line in sys.stdin:
    verb, *arguments = line.split()
    try:
        print("= ok", *getattr(driver, verb)(*arguments) or [], flush=True)
    except (KafkaException, SystemError) as failure:
        print(failure, file=sys.stderr)
        cause = failure if isinstance(failure, KafkaException) else failure.__cause__
        print("= error", cause.args[0].name() if cause else "unknown", flush=True)
