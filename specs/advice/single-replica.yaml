format: 1
title: A single replica survives a crash, and with fsync a power loss
settings: {kafka: 4.4, rf: 1, min-isr: 1, acks: 1, idempotence: false}
cases:
  - name: without fsync
    expect:
      no-lost-ack:
        verdict: violated
        breaks-with: [1 power-loss, 1 disk-loss]

  - name: with fsync
    settings: {fsync: true}
    expect:
      no-lost-ack:
        verdict: violated
        breaks-with: [1 disk-loss]
