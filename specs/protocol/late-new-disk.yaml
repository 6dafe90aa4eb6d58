format: 1
title: A replica on a new disk is elected only once its broker has reported that
settings: {kafka: 4.4, rf: 1, min-isr: 1, acks: 1, idempotence: false}
bounds:
  records: 1
  faults: {disk-loss: 1}
expect:
  no-lost-ack:
    verdict: violated
    breaks-with: [1 disk-loss]
