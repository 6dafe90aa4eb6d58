format: 1
title: A power loss just after a segment roll leaves a hole that nothing repairs
settings: {kafka: 4.4, rf: 2, min-isr: 2, acks: all, idempotence: true}
bounds:
  records: 1
cases:
  - name: torn roll
    bounds:
      faults: {restart: 1, torn-roll: 1}
    expect:
      no-lost-ack:
        verdict: violated
        breaks-with: [1 restart + 1 torn-roll]

  - name: plain power loss
    bounds:
      faults: {restart: 1, power-loss: 1}
    expect:
      no-lost-ack: holds

  - name: torn roll with fsync
    settings: {fsync: true}
    bounds:
      faults: {restart: 1, torn-roll: 1}
    expect:
      no-lost-ack: holds
