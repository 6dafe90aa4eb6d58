format: 1
title: Common layouts against two zone faults, or one and a leader move
settings: {kafka: 4.4}
bounds: # Two lost zones take the controllers' metadata with them, which is not modelled.
  records: 1
  max-faults: 2
  faults: [rebalance, zone-crash, zone-partition, zone-split, zone-power-loss, "zone-loss:1"]
cases:
  - name: three zones
    settings: {zones: [a, b, c], controllers: [a, b, c], min-isr: 2}
    expect:
      no-lost-ack: holds
      availability: {brokers-down: 1, error: NOT_ENOUGH_REPLICAS, zones-down: 1}

  - name: three zones, combined nodes
    settings: {zones: [a, b, c], controllers: combined, min-isr: 2}
    expect:
      no-lost-ack: holds
      availability: {brokers-down: 1, error: REQUEST_TIMED_OUT, zones-down: 1}

  - name: two zones, RF 3
    settings: {zones: [a, a, b], controllers: [a, a, b], min-isr: 2}
    expect:
      no-lost-ack:
        verdict: violated
        breaks-with:
          - 1 zone-crash + 1 zone-power-loss
          - 1 zone-partition + 1 zone-power-loss
          - 1 zone-split + 1 zone-power-loss
          - 2 zone-power-losses
          - 1 zone-crash + 1 zone-loss
          - 1 zone-partition + 1 zone-loss
          - 1 zone-split + 1 zone-loss
          - 1 zone-power-loss + 1 zone-loss
      availability: {brokers-down: 1, error: NOT_ENOUGH_REPLICAS, zones-down: 0}

  - name: two zones, RF 4
    settings: {zones: [a, a, b, b], controllers: [a, a, b], min-isr: 2}
    expect:
      no-lost-ack:
        verdict: violated
        breaks-with:
          - 1 zone-crash + 1 zone-power-loss
          - 1 zone-partition + 1 zone-power-loss
          - 1 zone-split + 1 zone-power-loss
          - 2 zone-power-losses
          - 1 zone-crash + 1 zone-loss
          - 1 zone-partition + 1 zone-loss
          - 1 zone-split + 1 zone-loss
          - 1 zone-power-loss + 1 zone-loss
      availability: {brokers-down: 2, error: NOT_ENOUGH_REPLICAS, zones-down: 0, no-quorum: true}

  - name: two and a half zones
    settings: {zones: [a, a, b, b], controllers: [a, b, c], min-isr: 2}
    expect:
      no-lost-ack:
        verdict: violated
        breaks-with:
          - 1 rebalance + 1 zone-partition
          - 1 rebalance + 1 zone-split
          - 1 zone-crash + 1 zone-power-loss
          - 1 zone-partition + 1 zone-power-loss
          - 1 zone-split + 1 zone-power-loss
          - 2 zone-power-losses
          - 1 zone-crash + 1 zone-loss
          - 1 zone-partition + 1 zone-loss
          - 1 zone-split + 1 zone-loss
          - 1 zone-power-loss + 1 zone-loss
      availability: {brokers-down: 2, error: NOT_ENOUGH_REPLICAS, zones-down: 1}

  - name: two and a half zones, min.isr 3
    settings: {zones: [a, a, b, b], controllers: [a, b, c], min-isr: 3}
    expect:
      no-lost-ack:
        verdict: violated
        breaks-with:
          - 1 rebalance + 1 zone-partition
          - 1 rebalance + 1 zone-split
          - 1 zone-crash + 1 zone-power-loss
          - 2 zone-power-losses
          - 1 zone-crash + 1 zone-loss
          - 1 zone-power-loss + 1 zone-loss
      availability: {brokers-down: 1, error: NOT_ENOUGH_REPLICAS, zones-down: 0}
