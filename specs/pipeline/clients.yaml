format: 1
title: What each client's defaults do to a group that has a committed offset
protocol: pipeline
settings: {new-group: false}
cases:
  - name: Java
    settings: {client: java}
    expect:
      at-least-once: holds
      at-most-once:
        verdict: violated
        breaks-with:
          - 1 app-crash
          - 1 app-stall
          - 1 expire
          - 1 group-rebalance + 1 drop
  - name: kafka-python
    settings: {client: kafka-python}
    expect:
      at-least-once: holds
      at-most-once:
        verdict: violated
        breaks-with:
          - 1 app-crash
          - 1 app-stall
          - 1 expire
          - 1 group-rebalance + 1 drop
  - name: Spring Kafka
    settings: {client: spring-kafka}
    expect:
      at-least-once:
        verdict: violated
        breaks-with:
          - 1 handler-error
          - 1 expire
      at-most-once:
        verdict: violated
        breaks-with:
          - 1 app-crash
          - 1 app-stall
          - 1 expire
          - 1 group-rebalance + 1 drop
  - name: Kafka Streams
    settings: {client: kafka-streams}
    expect:
      at-least-once: holds
      at-most-once:
        verdict: violated
        breaks-with:
          - 1 group-rebalance
          - 1 handler-error
          - 1 app-crash
          - 1 app-stall
          - 1 expire
  - name: librdkafka
    settings: {client: librdkafka}
    expect:
      at-least-once:
        verdict: violated
        breaks-with:
          - 1 app-crash
      at-most-once:
        verdict: violated
        breaks-with:
          - 1 app-crash
          - 1 app-stall
          - 1 expire
          - 1 group-rebalance + 1 drop
  - name: franz-go
    settings: {client: franz-go}
    expect:
      at-least-once: holds
      at-most-once:
        verdict: violated
        breaks-with:
          - 1 group-rebalance
          - 1 app-crash
          - 1 app-stall
          - 1 expire
  - name: sarama
    settings: {client: sarama}
    expect:
      at-least-once: holds
      at-most-once:
        verdict: violated
        breaks-with:
          - 1 app-crash
          - 1 app-stall
          - 1 expire
          - 1 group-rebalance + 1 drop
  - name: KafkaJS
    settings: {client: kafkajs}
    expect:
      at-least-once: holds
      at-most-once:
        verdict: violated
        breaks-with:
          - 1 group-rebalance
          - 1 app-crash
          - 1 app-stall
          - 1 expire
  - name: kafka-go
    settings: {client: kafka-go}
    expect:
      at-least-once:
        verdict: violated
        breaks-with:
          - 1 app-crash
          - 1 app-stall
          - 1 drop
      at-most-once:
        verdict: violated
        breaks-with:
          - 1 group-rebalance
          - 1 app-crash
          - 1 app-stall
          - 1 drop
          - 1 expire
