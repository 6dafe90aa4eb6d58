format: 1
title: The standard setup loses nothing under any two faults
settings: {kafka: 4.4, rf: 3, min-isr: 2, acks: all, idempotence: true}
bounds: {records: 1, max-faults: 2}
expect:
  no-lost-ack: holds
