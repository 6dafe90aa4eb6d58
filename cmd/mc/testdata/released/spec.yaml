format: 1
title: acks=1 loses an acknowledged record when the leader crashes
settings: {kafka: 4.2, rf: 3, min-isr: 2, acks: 1, idempotence: false}
bounds:
  faults: {crash: 1}
expect:
  no-lost-ack:
    verdict: violated
    breaks-with: [1 crash]
    max-steps: 8 # The leader acknowledges, and dies before anyone has copied the record.
