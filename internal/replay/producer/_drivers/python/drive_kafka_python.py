"""Drives kafka-python."""

import kafka
import lines

options = {
    "bootstrap_servers": lines.BOOTSTRAP,
    "acks": lines.ACKS,
    "enable_idempotence": lines.IDEMPOTENCE,
    "retries": lines.RETRIES,
    "max_in_flight_requests_per_connection": lines.MAX_IN_FLIGHT,
    "request_timeout_ms": lines.REQUEST_TIMEOUT_MS,
    "delivery_timeout_ms": lines.DELIVERY_TIMEOUT_MS,
    "metadata_max_age_ms": lines.PAUSE_MS,
    "retry_backoff_ms": lines.PAUSE_MS,
    "reconnect_backoff_ms": lines.PAUSE_MS,
    "reconnect_backoff_max_ms": lines.PAUSE_MS,
    "batch_size": 1,
}
# Releases before 2.2 have neither idempotence nor a delivery timeout.
known = options.keys() & kafka.KafkaProducer.DEFAULT_CONFIG.keys()
producer = kafka.KafkaProducer(**{key: options[key] for key in known})


def send(message: lines.Message) -> None:
    value = message.record.encode()
    outcome = producer.send(message.topic, value, partition=message.partition)
    outcome.add_callback(lambda sent: message.acked(sent.offset))
    outcome.add_errback(lambda error: message.failed(type(error).__name__))


for message in lines.messages():
    send(message)
