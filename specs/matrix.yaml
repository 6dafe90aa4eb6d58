format: 1
title: Every combination of acks, idempotence, RF and min.isr, at the default bounds
settings: {kafka: 4.4}
cases:
  - settings: {rf: 1, min-isr: 1, acks: 0, idempotence: false}
    expect:
      no-lost-ack:
        verdict: violated
        breaks-with:
          - 1 restart
          - 1 drop
          - 1 crash
          - 1 partition
          - 1 power-loss
          - 1 disk-loss
      no-duplicate: holds
      in-order:
        verdict: violated
        breaks-with:
          - 1 drop
      availability: {brokers-down: 0, error: LEADER_NOT_AVAILABLE}

  - settings: {rf: 1, min-isr: 1, acks: 1, idempotence: false}
    expect:
      no-lost-ack:
        verdict: violated
        breaks-with:
          - 1 power-loss
          - 1 disk-loss
      no-duplicate:
        verdict: violated
        breaks-with:
          - 1 restart
          - 1 drop
          - 1 crash
          - 1 power-loss
      in-order:
        verdict: violated
        breaks-with:
          - 1 restart
          - 1 drop
          - 1 crash
          - 1 partition
          - 1 power-loss
          - 1 disk-loss
      availability: {brokers-down: 0, error: LEADER_NOT_AVAILABLE}

  - settings: {rf: 1, min-isr: 1, acks: all, idempotence: false}
    expect:
      no-lost-ack:
        verdict: violated
        breaks-with:
          - 1 power-loss
          - 1 disk-loss
      no-duplicate:
        verdict: violated
        breaks-with:
          - 1 restart
          - 1 drop
          - 1 crash
          - 1 power-loss
      in-order:
        verdict: violated
        breaks-with:
          - 1 restart
          - 1 drop
          - 1 crash
          - 1 partition
          - 1 power-loss
          - 1 disk-loss
      availability: {brokers-down: 0, error: LEADER_NOT_AVAILABLE}

  - settings: {rf: 1, min-isr: 1, acks: all, idempotence: true}
    expect:
      no-lost-ack:
        verdict: violated
        breaks-with:
          - 1 power-loss
          - 1 disk-loss
      no-duplicate:
        verdict: violated
        breaks-with:
          - 1 restart
          - 1 crash
          - 1 power-loss
          - 1 drop + 1 expire
          - 1 drop + 1 partition
          - 1 drop + 1 disk-loss
      in-order:
        verdict: violated
        breaks-with:
          - 1 restart
          - 1 crash
          - 1 partition
          - 1 power-loss
          - 1 disk-loss
      availability: {brokers-down: 0, error: LEADER_NOT_AVAILABLE}

  - settings: {rf: 2, min-isr: 1, acks: 0, idempotence: false}
    expect:
      no-lost-ack:
        verdict: violated
        breaks-with:
          - 1 rebalance
          - 1 restart
          - 1 drop
          - 1 crash
          - 1 partition
          - 1 power-loss
          - 1 disk-loss
      no-duplicate: holds
      in-order:
        verdict: violated
        breaks-with:
          - 1 restart
          - 1 drop
          - 1 crash
          - 1 power-loss
          - 1 disk-loss
          - 2 rebalances
          - 1 rebalance + 1 partition
          - 2 partitions
      availability: {brokers-down: 1, error: LEADER_NOT_AVAILABLE}

  - settings: {rf: 2, min-isr: 1, acks: 1, idempotence: false}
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
      no-duplicate:
        verdict: violated
        breaks-with:
          - 1 restart
          - 1 drop
          - 1 crash
          - 1 power-loss
          - 1 disk-loss
      in-order:
        verdict: violated
        breaks-with:
          - 1 rebalance
          - 1 restart
          - 1 drop
          - 1 crash
          - 1 partition
          - 1 power-loss
          - 1 disk-loss
      availability: {brokers-down: 1, error: LEADER_NOT_AVAILABLE}

  - settings: {rf: 2, min-isr: 1, acks: all, idempotence: false}
    expect:
      no-lost-ack:
        verdict: violated
        breaks-with:
          - 1 restart + 1 power-loss
          - 1 crash + 1 power-loss
          - 1 partition + 1 power-loss
          - 2 power-losses
          - 1 restart + 1 disk-loss
          - 1 crash + 1 disk-loss
          - 1 partition + 1 disk-loss
          - 1 power-loss + 1 disk-loss
          - 2 disk-losses
      no-duplicate:
        verdict: violated
        breaks-with:
          - 1 rebalance
          - 1 restart
          - 1 drop
          - 1 crash
          - 1 partition
          - 1 power-loss
          - 1 disk-loss
      in-order:
        verdict: violated
        breaks-with:
          - 1 rebalance
          - 1 restart
          - 1 drop
          - 1 crash
          - 1 partition
          - 1 power-loss
          - 1 disk-loss
      availability: {brokers-down: 1, error: LEADER_NOT_AVAILABLE}

  - settings: {rf: 2, min-isr: 1, acks: all, idempotence: true}
    expect:
      no-lost-ack:
        verdict: violated
        breaks-with:
          - 1 restart + 1 power-loss
          - 1 crash + 1 power-loss
          - 1 partition + 1 power-loss
          - 2 power-losses
          - 1 restart + 1 disk-loss
          - 1 crash + 1 disk-loss
          - 1 partition + 1 disk-loss
          - 1 power-loss + 1 disk-loss
          - 2 disk-losses
      no-duplicate:
        verdict: violated
        breaks-with:
          - 2 rebalances
          - 1 rebalance + 1 restart
          - 2 restarts
          - 1 rebalance + 1 drop
          - 1 restart + 1 drop
          - 1 drop + 1 expire
          - 1 rebalance + 1 crash
          - 1 restart + 1 crash
          - 1 drop + 1 crash
          - 2 crashes
          - 1 rebalance + 1 partition
          - 1 restart + 1 partition
          - 1 drop + 1 partition
          - 1 crash + 1 partition
          - 2 partitions
          - 1 rebalance + 1 power-loss
          - 1 restart + 1 power-loss
          - 1 drop + 1 power-loss
          - 1 crash + 1 power-loss
          - 1 partition + 1 power-loss
          - 2 power-losses
          - 1 rebalance + 1 disk-loss
          - 1 restart + 1 disk-loss
          - 1 drop + 1 disk-loss
          - 1 crash + 1 disk-loss
          - 1 partition + 1 disk-loss
          - 1 power-loss + 1 disk-loss
          - 2 disk-losses
      in-order:
        verdict: violated
        breaks-with:
          - 1 rebalance
          - 1 restart
          - 1 crash
          - 1 partition
          - 1 power-loss
          - 1 disk-loss
      availability: {brokers-down: 1, error: LEADER_NOT_AVAILABLE}

  - settings: {rf: 2, min-isr: 2, acks: 0, idempotence: false}
    expect:
      no-lost-ack:
        verdict: violated
        breaks-with:
          - 1 rebalance
          - 1 restart
          - 1 drop
          - 1 crash
          - 1 partition
          - 1 power-loss
          - 1 disk-loss
      no-duplicate: holds
      in-order:
        verdict: violated
        breaks-with:
          - 1 restart
          - 1 drop
          - 1 crash
          - 1 power-loss
          - 1 disk-loss
          - 2 rebalances
          - 1 rebalance + 1 partition
          - 2 partitions
      availability: {brokers-down: 1, error: LEADER_NOT_AVAILABLE}

  - settings: {rf: 2, min-isr: 2, acks: 1, idempotence: false}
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
      no-duplicate:
        verdict: violated
        breaks-with:
          - 1 restart
          - 1 drop
          - 1 crash
          - 1 power-loss
          - 1 disk-loss
      in-order:
        verdict: violated
        breaks-with:
          - 1 rebalance
          - 1 restart
          - 1 drop
          - 1 crash
          - 1 partition
          - 1 power-loss
          - 1 disk-loss
      availability: {brokers-down: 1, error: LEADER_NOT_AVAILABLE}

  - settings: {rf: 2, min-isr: 2, acks: all, idempotence: false}
    expect:
      no-lost-ack:
        verdict: violated
        breaks-with:
          - 1 crash + 1 power-loss
          - 2 power-losses
          - 1 crash + 1 disk-loss
          - 1 power-loss + 1 disk-loss
          - 2 disk-losses
      no-duplicate:
        verdict: violated
        breaks-with:
          - 1 rebalance
          - 1 restart
          - 1 drop
          - 1 crash
          - 1 partition
          - 1 power-loss
          - 1 disk-loss
      in-order:
        verdict: violated
        breaks-with:
          - 1 rebalance
          - 1 restart
          - 1 drop
          - 1 crash
          - 1 partition
          - 1 power-loss
          - 1 disk-loss
      availability: {brokers-down: 0, error: NOT_ENOUGH_REPLICAS}

  - settings: {rf: 2, min-isr: 2, acks: all, idempotence: true}
    expect:
      no-lost-ack:
        verdict: violated
        breaks-with:
          - 1 crash + 1 power-loss
          - 2 power-losses
          - 1 crash + 1 disk-loss
          - 1 power-loss + 1 disk-loss
          - 2 disk-losses
      no-duplicate:
        verdict: violated
        breaks-with:
          - 2 rebalances
          - 1 rebalance + 1 restart
          - 2 restarts
          - 1 rebalance + 1 drop
          - 1 restart + 1 drop
          - 1 drop + 1 expire
          - 1 rebalance + 1 crash
          - 1 restart + 1 crash
          - 1 drop + 1 crash
          - 2 crashes
          - 1 rebalance + 1 partition
          - 1 restart + 1 partition
          - 1 drop + 1 partition
          - 1 crash + 1 partition
          - 2 partitions
          - 1 rebalance + 1 power-loss
          - 1 restart + 1 power-loss
          - 1 drop + 1 power-loss
          - 1 crash + 1 power-loss
          - 1 partition + 1 power-loss
          - 2 power-losses
          - 1 rebalance + 1 disk-loss
          - 1 restart + 1 disk-loss
          - 1 drop + 1 disk-loss
          - 1 crash + 1 disk-loss
          - 1 partition + 1 disk-loss
          - 1 power-loss + 1 disk-loss
          - 2 disk-losses
      in-order:
        verdict: violated
        breaks-with:
          - 1 rebalance
          - 1 restart
          - 1 crash
          - 1 partition
          - 1 power-loss
          - 1 disk-loss
      availability: {brokers-down: 0, error: NOT_ENOUGH_REPLICAS}

  - settings: {rf: 3, min-isr: 1, acks: 0, idempotence: false}
    expect:
      no-lost-ack:
        verdict: violated
        breaks-with:
          - 1 rebalance
          - 1 restart
          - 1 drop
          - 1 crash
          - 1 partition
          - 1 power-loss
          - 1 disk-loss
      no-duplicate: holds
      in-order:
        verdict: violated
        breaks-with:
          - 1 restart
          - 1 drop
          - 1 crash
          - 1 power-loss
          - 1 disk-loss
          - 2 rebalances
          - 1 rebalance + 1 partition
          - 2 partitions
      availability: {brokers-down: 2, error: LEADER_NOT_AVAILABLE}

  - settings: {rf: 3, min-isr: 1, acks: 1, idempotence: false}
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
      no-duplicate:
        verdict: violated
        breaks-with:
          - 1 restart
          - 1 drop
          - 1 crash
          - 1 power-loss
          - 1 disk-loss
      in-order:
        verdict: violated
        breaks-with:
          - 1 rebalance
          - 1 restart
          - 1 drop
          - 1 crash
          - 1 partition
          - 1 power-loss
          - 1 disk-loss
      availability: {brokers-down: 2, error: LEADER_NOT_AVAILABLE}

  - settings: {rf: 3, min-isr: 1, acks: all, idempotence: false}
    expect:
      no-lost-ack:
        verdict: violated
        breaks-with:
          - 1 partition + 1 power-loss
          - 1 partition + 1 disk-loss
      no-duplicate:
        verdict: violated
        breaks-with:
          - 1 rebalance
          - 1 restart
          - 1 drop
          - 1 crash
          - 1 partition
          - 1 power-loss
          - 1 disk-loss
      in-order:
        verdict: violated
        breaks-with:
          - 1 rebalance
          - 1 restart
          - 1 drop
          - 1 crash
          - 1 partition
          - 1 power-loss
          - 1 disk-loss
      availability: {brokers-down: 2, error: LEADER_NOT_AVAILABLE}

  - settings: {rf: 3, min-isr: 1, acks: all, idempotence: true}
    expect:
      no-lost-ack:
        verdict: violated
        breaks-with:
          - 1 partition + 1 power-loss
          - 1 partition + 1 disk-loss
      no-duplicate:
        verdict: violated
        breaks-with:
          - 2 rebalances
          - 1 rebalance + 1 restart
          - 2 restarts
          - 1 rebalance + 1 drop
          - 1 restart + 1 drop
          - 1 drop + 1 expire
          - 1 rebalance + 1 crash
          - 1 restart + 1 crash
          - 1 drop + 1 crash
          - 2 crashes
          - 1 rebalance + 1 partition
          - 1 restart + 1 partition
          - 1 drop + 1 partition
          - 1 crash + 1 partition
          - 2 partitions
          - 1 rebalance + 1 power-loss
          - 1 restart + 1 power-loss
          - 1 drop + 1 power-loss
          - 1 crash + 1 power-loss
          - 1 partition + 1 power-loss
          - 2 power-losses
          - 1 rebalance + 1 disk-loss
          - 1 restart + 1 disk-loss
          - 1 drop + 1 disk-loss
          - 1 crash + 1 disk-loss
          - 1 partition + 1 disk-loss
          - 1 power-loss + 1 disk-loss
          - 2 disk-losses
      in-order:
        verdict: violated
        breaks-with:
          - 1 rebalance
          - 1 restart
          - 1 crash
          - 1 partition
          - 1 power-loss
          - 1 disk-loss
      availability: {brokers-down: 2, error: LEADER_NOT_AVAILABLE}

  - settings: {rf: 3, min-isr: 2, acks: 0, idempotence: false}
    expect:
      no-lost-ack:
        verdict: violated
        breaks-with:
          - 1 rebalance
          - 1 restart
          - 1 drop
          - 1 crash
          - 1 partition
          - 1 power-loss
          - 1 disk-loss
      no-duplicate: holds
      in-order:
        verdict: violated
        breaks-with:
          - 1 restart
          - 1 drop
          - 1 crash
          - 1 power-loss
          - 1 disk-loss
          - 2 rebalances
          - 1 rebalance + 1 partition
          - 2 partitions
      availability: {brokers-down: 2, error: LEADER_NOT_AVAILABLE}

  - settings: {rf: 3, min-isr: 2, acks: 1, idempotence: false}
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
      no-duplicate:
        verdict: violated
        breaks-with:
          - 1 restart
          - 1 drop
          - 1 crash
          - 1 power-loss
          - 1 disk-loss
      in-order:
        verdict: violated
        breaks-with:
          - 1 rebalance
          - 1 restart
          - 1 drop
          - 1 crash
          - 1 partition
          - 1 power-loss
          - 1 disk-loss
      availability: {brokers-down: 2, error: LEADER_NOT_AVAILABLE}

  - settings: {rf: 3, min-isr: 2, acks: all, idempotence: false}
    expect:
      no-lost-ack: holds
      no-duplicate:
        verdict: violated
        breaks-with:
          - 1 rebalance
          - 1 restart
          - 1 drop
          - 1 crash
          - 1 partition
          - 1 power-loss
          - 1 disk-loss
      in-order:
        verdict: violated
        breaks-with:
          - 1 rebalance
          - 1 restart
          - 1 drop
          - 1 crash
          - 1 partition
          - 1 power-loss
          - 1 disk-loss
      availability: {brokers-down: 1, error: NOT_ENOUGH_REPLICAS}

  - settings: {rf: 3, min-isr: 2, acks: all, idempotence: true}
    expect:
      no-lost-ack: holds
      no-duplicate:
        verdict: violated
        breaks-with:
          - 2 rebalances
          - 1 rebalance + 1 restart
          - 2 restarts
          - 1 rebalance + 1 drop
          - 1 restart + 1 drop
          - 1 drop + 1 expire
          - 1 rebalance + 1 crash
          - 1 restart + 1 crash
          - 1 drop + 1 crash
          - 2 crashes
          - 1 rebalance + 1 partition
          - 1 restart + 1 partition
          - 1 drop + 1 partition
          - 1 crash + 1 partition
          - 2 partitions
          - 1 rebalance + 1 power-loss
          - 1 restart + 1 power-loss
          - 1 drop + 1 power-loss
          - 1 crash + 1 power-loss
          - 1 partition + 1 power-loss
          - 2 power-losses
          - 1 rebalance + 1 disk-loss
          - 1 restart + 1 disk-loss
          - 1 drop + 1 disk-loss
          - 1 crash + 1 disk-loss
          - 1 partition + 1 disk-loss
          - 1 power-loss + 1 disk-loss
          - 2 disk-losses
      in-order:
        verdict: violated
        breaks-with:
          - 1 rebalance
          - 1 restart
          - 1 crash
          - 1 partition
          - 1 power-loss
          - 1 disk-loss
      availability: {brokers-down: 1, error: NOT_ENOUGH_REPLICAS}

  - settings: {rf: 3, min-isr: 3, acks: 0, idempotence: false}
    expect:
      no-lost-ack:
        verdict: violated
        breaks-with:
          - 1 rebalance
          - 1 restart
          - 1 drop
          - 1 crash
          - 1 partition
          - 1 power-loss
          - 1 disk-loss
      no-duplicate: holds
      in-order:
        verdict: violated
        breaks-with:
          - 1 restart
          - 1 drop
          - 1 crash
          - 1 power-loss
          - 1 disk-loss
          - 2 rebalances
          - 1 rebalance + 1 partition
          - 2 partitions
      availability: {brokers-down: 2, error: LEADER_NOT_AVAILABLE}

  - settings: {rf: 3, min-isr: 3, acks: 1, idempotence: false}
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
      no-duplicate:
        verdict: violated
        breaks-with:
          - 1 restart
          - 1 drop
          - 1 crash
          - 1 power-loss
          - 1 disk-loss
      in-order:
        verdict: violated
        breaks-with:
          - 1 rebalance
          - 1 restart
          - 1 drop
          - 1 crash
          - 1 partition
          - 1 power-loss
          - 1 disk-loss
      availability: {brokers-down: 2, error: LEADER_NOT_AVAILABLE}

  - settings: {rf: 3, min-isr: 3, acks: all, idempotence: false}
    expect:
      no-lost-ack: holds
      no-duplicate:
        verdict: violated
        breaks-with:
          - 1 rebalance
          - 1 restart
          - 1 drop
          - 1 crash
          - 1 partition
          - 1 power-loss
          - 1 disk-loss
      in-order:
        verdict: violated
        breaks-with:
          - 1 rebalance
          - 1 restart
          - 1 drop
          - 1 crash
          - 1 partition
          - 1 power-loss
          - 1 disk-loss
      availability: {brokers-down: 0, error: NOT_ENOUGH_REPLICAS}

  - settings: {rf: 3, min-isr: 3, acks: all, idempotence: true}
    expect:
      no-lost-ack: holds
      no-duplicate:
        verdict: violated
        breaks-with:
          - 2 rebalances
          - 1 rebalance + 1 restart
          - 2 restarts
          - 1 rebalance + 1 drop
          - 1 restart + 1 drop
          - 1 drop + 1 expire
          - 1 rebalance + 1 crash
          - 1 restart + 1 crash
          - 1 drop + 1 crash
          - 2 crashes
          - 1 rebalance + 1 partition
          - 1 restart + 1 partition
          - 1 drop + 1 partition
          - 1 crash + 1 partition
          - 2 partitions
          - 1 rebalance + 1 power-loss
          - 1 restart + 1 power-loss
          - 1 drop + 1 power-loss
          - 1 crash + 1 power-loss
          - 1 partition + 1 power-loss
          - 2 power-losses
          - 1 rebalance + 1 disk-loss
          - 1 restart + 1 disk-loss
          - 1 drop + 1 disk-loss
          - 1 crash + 1 disk-loss
          - 1 partition + 1 disk-loss
          - 1 power-loss + 1 disk-loss
          - 2 disk-losses
      in-order:
        verdict: violated
        breaks-with:
          - 1 rebalance
          - 1 restart
          - 1 crash
          - 1 partition
          - 1 power-loss
          - 1 disk-loss
      availability: {brokers-down: 0, error: NOT_ENOUGH_REPLICAS}
