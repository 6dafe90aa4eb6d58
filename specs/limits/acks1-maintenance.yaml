format: 1
title: acks=1 loses records in routine maintenance, with no failure at all
settings: {kafka: 4.4, rf: 3, min-isr: 2}
bounds:
  max-faults: 1
  faults: [rebalance, restart]
cases:
  - name: acks=1
    settings: {acks: 1, idempotence: false}
    expect:
      no-lost-ack:
        verdict: violated
        breaks-with: [1 rebalance, 1 restart]

  - name: acks=all
    settings: {acks: all, idempotence: true}
    expect:
      no-lost-ack: holds
