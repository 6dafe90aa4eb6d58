format: 1
title: What an operator can do in an outage, if one more thing goes wrong
settings: {kafka: 4.4, min-isr: 2}
bounds: {records: 1, max-faults: 1}
cases:
  - name: two are down, and return
    events: [crash b2, crash b3, return]
    expect:
      no-lost-ack:
        verdict: violated
        breaks-with:
          - 1 power-loss
          - 1 disk-loss
      availability: {brokers-down: 1, error: NOT_ENOUGH_REPLICAS, after-events: always}

  - name: two are down, and min.isr is lowered
    events: [crash b2, crash b3, set min-isr=1]
    expect:
      no-lost-ack:
        verdict: violated
        breaks-with:
          - 1 power-loss
          - 1 disk-loss
      availability: {brokers-down: 1, error: NOT_ENOUGH_REPLICAS, after-events: always}

  - name: all are down, and return
    events: [crash b3, crash b2, crash b1, return]
    expect:
      no-lost-ack:
        verdict: violated
        breaks-with:
          - 1 rebalance
          - 1 power-loss
          - 1 disk-loss
      availability: {brokers-down: 1, error: NOT_ENOUGH_REPLICAS, after-events: always}

  - name: all are down, and min.isr is lowered
    events: [crash b3, crash b2, crash b1, set min-isr=1, return]
    expect:
      no-lost-ack:
        verdict: violated
        breaks-with:
          - 1 rebalance
          - 1 power-loss
          - 1 disk-loss
      availability: {brokers-down: 1, error: NOT_ENOUGH_REPLICAS, after-events: sometimes}

  - name: all are down, and the first that returns is forced to lead
    events: [crash b3, crash b2, crash b1, return b3, elect-unclean, return]
    expect:
      no-lost-ack:
        verdict: violated
        breaks-with:
          - no faults
      availability: {brokers-down: 1, error: NOT_ENOUGH_REPLICAS, after-events: always}

  - name: the controllers are down
    events: [crash controllers]
    expect:
      no-lost-ack: holds
      availability: {brokers-down: 1, error: NOT_ENOUGH_REPLICAS, after-events: always}

  - name: the controllers are down, and then a follower
    events: [crash controllers, crash b2]
    expect:
      no-lost-ack: holds
      availability: {brokers-down: 1, error: NOT_ENOUGH_REPLICAS, after-events: never}
