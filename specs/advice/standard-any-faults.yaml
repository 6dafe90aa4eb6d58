format: 1
title: Every way in which the standard setup loses a record, however many faults strike
settings: {kafka: 4.4, rf: 3, min-isr: 2, acks: all, idempotence: true}
bounds: {max-faults: any}
cases:
  - name: no leader is moved, and no disk loses a write
    bounds:
      faults: [restart, drop, expire, crash, partition]
    expect:
      no-lost-ack: holds

  - name: every default kind
    expect:
      no-lost-ack:
        verdict: violated
        breaks-with:
          - 3 rebalances
          - 2 rebalances + 1 restart
          - 1 rebalance + 2 restarts
          - 2 rebalances + 1 crash
          - 1 rebalance + 1 restart + 1 crash
          - 1 rebalance + 2 crashes
          - 2 rebalances + 1 partition
          - 1 rebalance + 1 restart + 1 partition
          - 1 rebalance + 1 crash + 1 partition
          - 1 rebalance + 2 partitions
          - 2 rebalances + 1 power-loss
          - 1 rebalance + 1 restart + 1 power-loss
          - 1 rebalance + 1 crash + 1 power-loss
          - 1 restart + 1 crash + 1 power-loss
          - 2 crashes + 1 power-loss
          - 1 rebalance + 1 partition + 1 power-loss
          - 1 crash + 1 partition + 1 power-loss
          - 1 rebalance + 2 power-losses
          - 1 restart + 2 power-losses
          - 1 crash + 2 power-losses
          - 1 partition + 2 power-losses
          - 3 power-losses
          - 2 rebalances + 1 disk-loss
          - 1 rebalance + 1 restart + 1 disk-loss
          - 1 rebalance + 1 crash + 1 disk-loss
          - 1 restart + 1 crash + 1 disk-loss
          - 2 crashes + 1 disk-loss
          - 1 rebalance + 1 partition + 1 disk-loss
          - 1 crash + 1 partition + 1 disk-loss
          - 1 rebalance + 1 power-loss + 1 disk-loss
          - 1 restart + 1 power-loss + 1 disk-loss
          - 1 crash + 1 power-loss + 1 disk-loss
          - 1 partition + 1 power-loss + 1 disk-loss
          - 2 power-losses + 1 disk-loss
          - 1 rebalance + 2 disk-losses
          - 1 restart + 2 disk-losses
          - 1 crash + 2 disk-losses
          - 1 partition + 2 disk-losses
          - 1 power-loss + 2 disk-losses
          - 3 disk-losses

  - name: Kafka 4.3
    settings: {kafka: 4.3}
    bounds:
      faults: [restart, drop, expire, crash, partition]
    expect:
      no-lost-ack: holds
