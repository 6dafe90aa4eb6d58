format: 1
title: A client that rejoins in the background can commit for a partition that it has lost
protocol: pipeline
settings: {new-group: false}
bounds: {faults: {group-rebalance: 1}}
cases:
  - name: kafka-go
    settings: {client: kafka-go, commit: before}
    expect:
      at-most-once:
        verdict: violated
        breaks-with:
          - 1 group-rebalance
  - name: librdkafka with transactions
    settings: {client: librdkafka, commit: transaction}
    expect:
      at-most-once:
        verdict: violated
        breaks-with:
          - 1 group-rebalance
  - name: the same with a rebalance callback
    settings: {client: librdkafka, commit: transaction, background-rebalance: false}
    expect:
      at-most-once: holds
