format: 1
title: A leader that is moved away and back before it hears of either commits on old fetches
settings: {kafka: 4.4, rf: 3, min-isr: 2, acks: all, idempotence: true}
bounds:
  records: 1
  max-faults: 3
  faults: {rebalance: 3, restart: 2, crash: 2}
cases:
  - name: KRaft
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

  # Its controller tells a broker of each change in turn, unless the controller itself fails over.
  - name: ZooKeeper
    settings: {kafka: 3.9, zookeeper: true}
    expect:
      no-lost-ack: holds
