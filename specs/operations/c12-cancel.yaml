format: 1
title: Cancelling a reassignment drops the added replicas, whatever min.isr says
settings: {kafka: 4.2, min-isr: 2}
events: ["reassign 1,4,5", crash b2, crash b3, write, cancel-reassign, power-loss b1, return]
expect:
  no-lost-ack: violated
  availability: {after-events: never}
