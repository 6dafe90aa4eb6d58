format: 1
title: Idempotence does not survive a restart of the producer
settings: {kafka: 4.4, rf: 3, min-isr: 2, acks: all, idempotence: true}
bounds:
  faults: {producer-restart: 1}
expect:
  no-duplicate:
    verdict: violated
    breaks-with: [1 producer-restart]
