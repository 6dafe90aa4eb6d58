format: 1
title: A delivery timeout does not mean that the record was not written
settings: {kafka: 4.4, rf: 3, min-isr: 2, acks: all, idempotence: true}
bounds:
  faults: {expire: 1}
expect:
  failed-means-absent:
    verdict: violated
    breaks-with: [1 expire]
