format: 1
title: Filebeat's fork of sarama keeps several batches open, so a retry can fall behind
settings: {kafka: 4.4, rf: 3, min-isr: 2, acks: all}
bounds:
  faults: {crash: 1}
cases:
  - settings: {client: filebeat}
    expect:
      in-order: {verdict: violated, breaks-with: [1 crash]}

  - settings: {client: sarama}
    expect:
      in-order: holds
