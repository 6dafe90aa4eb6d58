format: 1
title: The standard setup survives any one fault
settings: {kafka: 4.4, rf: 3, min-isr: 2, acks: all, idempotence: true}
bounds: {max-faults: 1}
expect:
  no-lost-ack: holds
  no-duplicate: holds
  in-order: holds
