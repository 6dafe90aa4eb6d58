format: 1
title: A rolling restart, if one more thing goes wrong
settings: {kafka: 4.4, min-isr: 2}
bounds: {records: 1, max-faults: 1}
cases:
  - name: careful
    events: [roll careful]
    expect:
      no-lost-ack:
        verdict: violated
        breaks-with:
          - 1 rebalance
      availability: {brokers-down: 1, error: NOT_ENOUGH_REPLICAS, after-events: always}

  - name: by Strimzi
    events: [roll strimzi]
    expect:
      no-lost-ack:
        verdict: violated
        breaks-with:
          - 1 rebalance
      availability: {brokers-down: 1, error: NOT_ENOUGH_REPLICAS, after-events: always}

  - name: careless
    events: [roll careless]
    expect:
      no-lost-ack:
        verdict: violated
        breaks-with:
          - 1 rebalance
      availability: {brokers-down: 1, error: NOT_ENOUGH_REPLICAS, after-events: always}

  - name: careless, without ELR
    settings: {elr: false}
    events: [roll careless]
    expect:
      no-lost-ack:
        verdict: violated
        breaks-with:
          - 1 rebalance
          - 1 power-loss
          - 1 disk-loss
      availability: {brokers-down: 1, error: NOT_ENOUGH_REPLICAS, after-events: always}

  - name: careless, without ELR, with unclean election
    settings: {elr: false, unclean-election: true}
    events: [roll careless]
    expect:
      no-lost-ack:
        verdict: violated
        breaks-with:
          - no faults
      availability: {brokers-down: 1, error: NOT_ENOUGH_REPLICAS, after-events: always}

  - name: careful, min.isr 1
    settings: {min-isr: 1}
    events: [roll careful]
    expect:
      no-lost-ack:
        verdict: violated
        breaks-with:
          - 1 rebalance
      availability: {brokers-down: 2, error: LEADER_NOT_AVAILABLE, after-events: always}

  - name: careful, acks=1
    settings: {acks: 1, idempotence: false}
    events: [roll careful]
    expect:
      no-lost-ack:
        verdict: violated
        breaks-with:
          - no faults
      availability: {brokers-down: 2, error: LEADER_NOT_AVAILABLE, after-events: always}
