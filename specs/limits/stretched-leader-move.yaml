format: 1
title: A stretched cluster with min.isr 3 loses a record to a leader move and a zone partition
settings: {kafka: 4.4, min-isr: 3, zones: [a, a, b, b], controllers: [a, b, c]}
bounds:
  records: 1
  faults: {rebalance: 1, zone-partition: 1}
expect:
  no-lost-ack:
    verdict: violated
    breaks-with: [1 rebalance + 1 zone-partition]
