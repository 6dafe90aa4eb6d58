format: 1
title: A broker gets a new disk, and one more thing goes wrong
settings: {kafka: 4.4, min-isr: 2}
bounds: {records: 1, max-faults: 1}
cases:
  - name: all in sync
    events: [restart b1, disk-loss b1, return b1]
    expect:
      no-lost-ack: holds
      availability: {brokers-down: 1, error: NOT_ENOUGH_REPLICAS, after-events: always}

  - name: all in sync, Kafka 4.2
    settings: {kafka: 4.2}
    events: [restart b1, disk-loss b1, return b1]
    expect:
      no-lost-ack: holds
      availability: {brokers-down: 1, error: NOT_ENOUGH_REPLICAS, after-events: always}

  - name: while another is down
    events: [restart b3, restart b1, disk-loss b1, return]
    expect:
      no-lost-ack:
        verdict: violated
        breaks-with:
          - 1 rebalance
          - 1 crash
          - 1 power-loss
          - 1 disk-loss
      availability: {brokers-down: 1, error: NOT_ENOUGH_REPLICAS, after-events: always}

  - name: while another is down, Kafka 4.2
    settings: {kafka: 4.2}
    events: [restart b3, restart b1, disk-loss b1, return]
    expect:
      no-lost-ack:
        verdict: violated
        breaks-with:
          - 1 rebalance
          - 1 restart
          - 1 crash
          - 1 partition
          - 1 power-loss
          - 1 disk-loss
      availability: {brokers-down: 1, error: NOT_ENOUGH_REPLICAS, after-events: always}

  - name: one after another, waiting for the ISR
    events: [disk-loss b1, healthy, disk-loss b2, return b2]
    expect:
      no-lost-ack: holds
      availability: {brokers-down: 1, error: NOT_ENOUGH_REPLICAS, after-events: always}
