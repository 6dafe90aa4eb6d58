format: 1
title: With min.isr 1, acks=all can mean one copy
settings: {kafka: 4.4, rf: 3, min-isr: 1, acks: all, idempotence: true}
bounds:
  records: 1
  faults: {partition: 1, power-loss: 1}
expect:
  no-lost-ack:
    verdict: violated
    breaks-with: [1 partition + 1 power-loss]
