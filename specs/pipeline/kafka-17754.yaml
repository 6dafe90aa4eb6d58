format: 1
title: In transaction version 1, a delayed EndTxn ends the next transaction (KAFKA-17754)
protocol: pipeline
settings: {commit: transaction, new-group: false}
cases:
  - name: Java on Kafka 3.9
    settings: {kafka: "3.9"}
    expect:
      at-least-once:
        verdict: violated
        breaks-with:
          - 1 handler-error + 1 drop
          - 1 app-stall + 1 drop
      at-most-once:
        verdict: violated
        breaks-with:
          - 1 drop
      no-aborted-read:
        verdict: violated
        breaks-with:
          - 1 drop
      atomic:
        verdict: violated
        breaks-with:
          - 1 drop
      no-hanging-transaction: holds
  - name: Java on Kafka 4.4
    expect:
      at-least-once: holds
      at-most-once: holds
      no-aborted-read: holds
      atomic: holds
      no-hanging-transaction: holds
  - name: librdkafka on Kafka 4.4
    settings: {client: librdkafka, background-rebalance: false}
    expect:
      at-least-once:
        verdict: violated
        breaks-with:
          - 1 handler-error + 1 drop
          - 1 app-stall + 1 drop
      at-most-once:
        verdict: violated
        breaks-with:
          - 1 drop
      no-aborted-read:
        verdict: violated
        breaks-with:
          - 1 drop
      atomic:
        verdict: violated
        breaks-with:
          - 1 drop
      no-hanging-transaction: holds
