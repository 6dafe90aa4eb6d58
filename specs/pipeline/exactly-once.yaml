format: 1
title: With transaction version 2, a pipeline from topic to topic is exactly once
protocol: pipeline
settings: {commit: transaction, new-group: false}
cases:
  - name: three faults
    bounds: {max-faults: 3}
    expect:
      at-least-once: holds
      at-most-once: holds
      no-aborted-read: holds
      atomic: holds
      no-hanging-transaction: holds
  - name: two partitions, cooperative
    settings: {partitions: 2, group-protocol: cooperative}
    expect:
      at-least-once: holds
      at-most-once: holds
      no-aborted-read: holds
      atomic: holds
      no-hanging-transaction: holds
  - name: two partitions, KIP-848
    settings: {partitions: 2, group-protocol: consumer}
    expect:
      at-least-once: holds
      at-most-once: holds
      no-aborted-read: holds
      atomic: holds
      no-hanging-transaction: holds
  - name: random ids
    settings: {transactional-id: random}
    expect:
      at-least-once: holds
      at-most-once: holds
      no-aborted-read: holds
      atomic: holds
      no-hanging-transaction: holds
  - name: Kafka Streams
    settings: {client: kafka-streams}
    expect:
      at-least-once: holds
      at-most-once: holds
      no-aborted-read: holds
      atomic: holds
      no-hanging-transaction: holds
  - name: franz-go
    settings: {client: franz-go}
    expect:
      at-least-once: holds
      at-most-once: holds
      no-aborted-read: holds
      atomic: holds
      no-hanging-transaction: holds
