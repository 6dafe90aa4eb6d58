format: 1
title: Some clients close their connection to a fenced broker, and so lose a reply without any drop
settings: {kafka: 4.4, rf: 1, min-isr: 1, acks: 1, idempotence: false}
bounds:
  faults: {partition: 1}
cases:
  - settings: {client: librdkafka}
    expect:
      no-duplicate: {verdict: violated, breaks-with: [1 partition]}

  - settings: {client: franz-go}
    expect:
      no-duplicate: {verdict: violated, breaks-with: [1 partition]}

  - settings: {client: sarama}
    expect:
      no-duplicate: {verdict: violated, breaks-with: [1 partition]}

  - settings: {client: "librdkafka:2.9"}
    expect:
      no-duplicate: holds

  - settings: {client: java}
    expect:
      no-duplicate: holds
