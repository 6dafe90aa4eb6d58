format: 1
title: On Kafka 4.2, two clean stops and a replaced disk lose an acknowledged record
settings: {rf: 3, min-isr: 2, acks: all, idempotence: true}
bounds:
  records: 1
  faults: {restart: 2, disk-loss: 1}
cases:
  - name: Kafka 4.2
    settings: {kafka: 4.2}
    expect:
      no-lost-ack:
        verdict: violated
        breaks-with: [2 restarts + 1 disk-loss]

  - name: Kafka 4.3
    settings: {kafka: 4.3}
    expect:
      no-lost-ack: holds
