format: 1
title: With fsync, a crash between a write and its sync lets a retry be acknowledged from the page cache
settings: {kafka: 4.4, rf: 1, min-isr: 1, acks: all, fsync: true}
bounds:
  records: 1
  faults: [crash, power-loss]
cases:
  - name: idempotent
    settings: {idempotence: true}
    expect:
      no-lost-ack:
        verdict: violated
        breaks-with: [1 crash + 1 power-loss]

  # The retry is appended again, and that sync covers both copies.
  - name: not idempotent
    settings: {idempotence: false}
    expect:
      no-lost-ack: holds
