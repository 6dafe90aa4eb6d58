format: 1
title: Without ELR, the last replica standing is elected whatever its log holds
settings: {rf: 3, min-isr: 2, acks: all, idempotence: true}
bounds:
  records: 1
  faults: {partition: 1, power-loss: 1}
cases:
  - name: Kafka 3.9
    settings: {kafka: 3.9}
    expect:
      no-lost-ack:
        verdict: violated
        breaks-with: [1 partition + 1 power-loss]

  - name: Kafka 3.9 with fsync
    settings: {kafka: 3.9, fsync: true}
    expect:
      no-lost-ack: holds

  - name: Kafka 4.4 with ELR
    settings: {kafka: 4.4, elr: true}
    expect:
      no-lost-ack: holds
