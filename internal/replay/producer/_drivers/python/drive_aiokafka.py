"""Drives aiokafka."""

import asyncio
from unittest import mock

import aiokafka
import lines


async def send(producer: aiokafka.AIOKafkaProducer, message: lines.Message) -> None:
    try:
        sent = await producer.send_and_wait(
            message.topic, message.record.encode(), partition=message.partition
        )
    except aiokafka.errors.KafkaError as error:
        message.failed(type(error).__name__)
    else:
        message.acked(sent and sent.offset)


async def main() -> None:
    producer = aiokafka.AIOKafkaProducer(
        bootstrap_servers=lines.BOOTSTRAP,
        acks=lines.ACKS,
        enable_idempotence=lines.IDEMPOTENCE,
        # It is the batch's time limit too.
        request_timeout_ms=lines.DELIVERY_TIMEOUT_MS,
        metadata_max_age_ms=lines.PAUSE_MS,
        retry_backoff_ms=lines.PAUSE_MS,
    )
    await producer.start()
    messages = lines.messages()
    sending = []
    while message := await asyncio.to_thread(next, messages, None):
        sending.append(asyncio.create_task(send(producer, message)))


# It then asks the broker with the lowest id for metadata, where no request is held.
with mock.patch("random.shuffle", list.sort):
    asyncio.run(main())
