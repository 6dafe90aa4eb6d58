format: 1
title: Before 1.48, sarama has two requests open where one is allowed
settings: {kafka: 4.4, rf: 3, min-isr: 2, acks: all, idempotence: true, max-in-flight: 1}
bounds:
  faults: {drop: 1}
cases:
  - name: sarama 1.47
    settings: {client: "sarama:1.47"}
    expect:
      failed-means-absent:
        verdict: violated
        breaks-with: [1 drop]

  - name: sarama 1.48
    settings: {client: "sarama:1.48"}
    expect:
      failed-means-absent: holds

  - name: sarama 1.47, not idempotent
    settings: {client: "sarama:1.47", idempotence: false}
    bounds:
      faults: {partition: 1}
    expect:
      in-order:
        verdict: violated
        breaks-with: [1 partition]
