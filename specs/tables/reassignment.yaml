format: 1
title: A reassignment, if one more thing goes wrong
settings: {kafka: 4.4, min-isr: 2}
bounds: {records: 1, max-faults: 1}
cases:
  - name: a follower is replaced
    events: ["reassign 1,2,4"]
    expect:
      no-lost-ack: holds
      availability: {brokers-down: 1, error: NOT_ENOUGH_REPLICAS, after-events: always}

  - name: the leader is replaced
    events: ["reassign 4,2,3"]
    expect:
      no-lost-ack: holds
      availability: {brokers-down: 1, error: NOT_ENOUGH_REPLICAS, after-events: always}

  - name: the leader is replaced, acks=1
    settings: {acks: 1, idempotence: false}
    events: ["reassign 4,2,3"]
    expect:
      no-lost-ack:
        verdict: violated
        breaks-with:
          - no faults
      availability: {brokers-down: 2, error: LEADER_NOT_AVAILABLE, after-events: always}

  - name: it is cancelled
    events: ["reassign 1,2,4", cancel-reassign]
    expect:
      no-lost-ack: holds
      availability: {brokers-down: 1, error: NOT_ENOUGH_REPLICAS, after-events: always}

  - name: RF is lowered
    events: ["reassign 1,2"]
    expect:
      no-lost-ack: holds
      availability: {brokers-down: 1, error: NOT_ENOUGH_REPLICAS, after-events: always}
