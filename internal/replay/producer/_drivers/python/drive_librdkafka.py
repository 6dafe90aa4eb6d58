"""Drives librdkafka, through the binding of its own makers."""

import threading
from functools import partial

import confluent_kafka
import lines

# The most that librdkafka takes for socket.timeout.ms.
LONGEST_WAIT_MS = 300_000

producer = confluent_kafka.Producer(
    {
        "bootstrap.servers": lines.BOOTSTRAP,
        "acks": lines.ACKS,
        "enable.idempotence": lines.IDEMPOTENCE,
        "retries": lines.RETRIES,
        "max.in.flight": lines.MAX_IN_FLIGHT,
        "request.timeout.ms": min(lines.REQUEST_TIMEOUT_MS, LONGEST_WAIT_MS),
        "socket.timeout.ms": min(lines.REQUEST_TIMEOUT_MS, LONGEST_WAIT_MS),
        "message.timeout.ms": lines.DELIVERY_TIMEOUT_MS,
        "topic.metadata.refresh.interval.ms": lines.PAUSE_MS,
        "metadata.max.age.ms": LONGEST_WAIT_MS,
        "retry.backoff.ms": lines.PAUSE_MS,
        "reconnect.backoff.ms": lines.PAUSE_MS,
        "reconnect.backoff.max.ms": lines.PAUSE_MS,
        "batch.num.messages": 1,
        "linger.ms": 0,
        # Only this shows the connections that it closes itself.
        "debug": "broker",
    }
)


def report(
    message: lines.Message,
    error: "confluent_kafka.KafkaError | None",
    sent: confluent_kafka.Message,
) -> None:
    if error is None:
        message.acked(sent.offset())
    else:
        message.failed(error.name())


def poll() -> None:
    while True:
        try:
            producer.poll(1)
        except (confluent_kafka.KafkaException, SystemError) as fatal:
            lines.say("the client has stopped:", fatal)


threading.Thread(target=poll, daemon=True).start()
for message in lines.messages():
    try:
        producer.produce(
            message.topic,
            message.record.encode(),
            partition=message.partition,
            on_delivery=partial(report, message),
        )
    except confluent_kafka.KafkaException as refusal:
        message.failed(refusal.args[0].name())
