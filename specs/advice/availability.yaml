format: 1
title: How many brokers can be down while writes go on
settings: {kafka: 4.4, rf: 3, min-isr: 2, acks: all, idempotence: true}
cases:
  - name: the standard setup
    expect:
      availability: {brokers-down: 1, error: NOT_ENOUGH_REPLICAS}

  - name: min.isr equal to RF
    settings: {rf: 2}
    expect:
      availability: {brokers-down: 0, error: NOT_ENOUGH_REPLICAS}

  - name: acks=1
    settings: {acks: 1, idempotence: false}
    expect:
      availability: {brokers-down: 2}
