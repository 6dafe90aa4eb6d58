format: 1
title: What consumers have read stays, and replicas agree, even with acks=1
settings: {kafka: 4.4, rf: 3, min-isr: 2, acks: 1, idempotence: false}
bounds:
  max-faults: 1
  faults: [rebalance, restart, crash, partition, power-loss, disk-loss]
expect:
  no-lost-read: holds
  log-matching: holds
