format: 1
title: Without verification, a delayed write opens a transaction that nobody ends (KIP-890)
protocol: pipeline
settings: {commit: transaction, new-group: false}
cases:
  - name: a record, on Kafka 3.5
    settings: {kafka: "3.5"}
    bounds: {faults: {expire: 1, group-rebalance: 1}}
    expect:
      no-hanging-transaction:
        verdict: violated
        breaks-with:
          - 1 group-rebalance + 1 expire
  - name: a record, on Kafka 3.6
    settings: {kafka: "3.6"}
    bounds: {faults: {expire: 1, group-rebalance: 1}}
    expect:
      no-hanging-transaction: holds
  - name: an offset, on Kafka 3.6
    settings: {kafka: "3.6"}
    expect:
      no-hanging-transaction:
        verdict: violated
        breaks-with:
          - 1 drop
  - name: an offset, on Kafka 3.7
    settings: {kafka: "3.7"}
    expect:
      no-hanging-transaction: holds
