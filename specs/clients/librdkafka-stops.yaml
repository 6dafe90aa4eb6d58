# As reported in https://github.com/confluentinc/confluent-kafka-python/issues/1128
format: 1
title: Routine maintenance can stop an idempotent librdkafka producer for good, where Java's goes on
settings: {kafka: 2.8, rf: 3, min-isr: 2, acks: all, idempotence: true}
bounds:
  faults: {restart: 1, rebalance: 1}
cases:
  - settings: {client: librdkafka}
    expect:
      producer-survives:
        verdict: violated
        breaks-with: [1 rebalance + 1 restart]
        max-steps: 12

  - settings: {client: java}
    expect:
      producer-survives: holds
