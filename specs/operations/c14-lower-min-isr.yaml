format: 1
title: Lowering min.isr to 1 resumes writes, with one copy
settings: {kafka: 4.2, min-isr: 2}
events: [crash b2, crash b3, set min-isr=1, write, power-loss b1, return b1]
expect:
  no-lost-ack: violated
  availability: {after-events: always}
