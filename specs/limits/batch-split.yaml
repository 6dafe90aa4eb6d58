format: 1
title: A batch that is split as too large falls behind the next, even without retries
settings: {kafka: 4.4, rf: 3, min-isr: 2, acks: all}
bounds:
  faults: {batch-split: 1}
cases:
  - settings: {idempotence: false, retries: 0}
    expect:
      in-order: {verdict: violated, breaks-with: [1 batch-split]}

  - settings: {idempotence: false, max-in-flight: 1}
    expect:
      in-order: holds

  - settings: {idempotence: true, fresh-producer: false}
    expect:
      in-order: holds
