format: 1
title: Without the fault expire, failed-means-absent says nothing of a long outage
settings: {kafka: 4.4, rf: 3, min-isr: 2, acks: all, idempotence: true}
bounds:
  records: 1
  faults: {partition: 1, drop: 1}
expect:
  failed-means-absent: holds
  warning:
    - add the fault kind expire
    - partition and drop for a broker that pauses
