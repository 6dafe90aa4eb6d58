format: 1
title: In spite of ELR, the last known leader is elected with a damaged log
settings: {kafka: 4.4, rf: 3, min-isr: 2, acks: all, idempotence: true}
bounds:
  records: 1
  faults: {crash: 2, power-loss: 1}
cases:
  - name: without fsync
    expect:
      no-lost-ack:
        verdict: violated
        breaks-with: [2 crashes + 1 power-loss]

  - name: with fsync
    settings: {fsync: true}
    expect:
      no-lost-ack: holds
