format: 1
title: Old metadata sends a retry to a deposed leader, whose sequence error leads to a duplicate
settings: {kafka: 4.4, rf: 3, min-isr: 2, acks: all, idempotence: true, fresh-producer: false}
bounds:
  faults: {partition: 1, drop: 1}
cases:
  - settings: {client: franz-go}
    expect:
      no-duplicate: {verdict: violated, breaks-with: [1 drop + 1 partition]}

  - settings: {client: java, kafka: 2.3}
    expect:
      no-duplicate: {verdict: violated, breaks-with: [1 drop + 1 partition]}

  - settings: {client: java}
    expect:
      no-duplicate: holds

  - settings: {client: sarama, max-in-flight: 1, retries: 100}
    expect:
      failed-means-absent: {verdict: violated, breaks-with: [1 drop + 1 partition]}
