format: 1
title: Without idempotence, a retry writes a record twice
settings: {kafka: 4.4, rf: 3, min-isr: 2, acks: all, idempotence: false}
bounds:
  faults: {drop: 1}
cases:
  - name: with retries
    expect:
      no-lost-ack: holds
      no-duplicate:
        verdict: violated
        breaks-with: [1 drop]

  - name: without retries
    settings: {retries: 0}
    expect:
      no-lost-ack: holds
      no-duplicate: holds
