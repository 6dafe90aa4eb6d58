format: 1
title: From Kafka 4.0 to 4.2, a broker that reports a new disk empties the ELR
settings: {rf: 3, min-isr: 2, acks: all, idempotence: true}
bounds:
  records: 1
  faults: {partition: 1, disk-loss: 1}
cases:
  - name: Kafka 4.2
    settings: {kafka: 4.2}
    expect:
      no-lost-ack:
        verdict: violated
        breaks-with: [1 partition + 1 disk-loss]
        max-steps: 16

  - name: Kafka 4.2 with fsync
    settings: {kafka: 4.2, fsync: true}
    expect:
      no-lost-ack:
        verdict: violated
        breaks-with: [1 partition + 1 disk-loss]

  - name: Kafka 4.3
    settings: {kafka: 4.3}
    expect:
      no-lost-ack: holds
