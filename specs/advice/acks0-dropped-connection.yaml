format: 1
title: acks=0 loses a record when a connection drops
settings: {kafka: 4.4, rf: 3, min-isr: 2, acks: 0, idempotence: false}
bounds:
  faults: {drop: 1}
expect:
  no-lost-ack:
    verdict: violated
    breaks-with: [1 drop]
