format: 1
title: With min.isr 1, crashes alone lose nothing
# A killed last replica takes the partition offline, and comes back with its page cache.
settings: {kafka: 4.4, rf: 3, min-isr: 1, acks: all, idempotence: true}
bounds:
  records: 1
  faults: {crash: 3}
expect:
  no-lost-ack: holds
