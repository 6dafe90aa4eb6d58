format: 1
title: Consumers that skip nothing, even in a new group
protocol: pipeline
settings: {offset-reset: earliest}
cases:
  - name: Java
    settings: {client: java}
    expect: {at-least-once: holds}
  - name: librdkafka, storing after the handling
    settings: {client: librdkafka, commit: marked}
    expect: {at-least-once: holds}
  - name: kafka-go, with FetchMessage
    settings: {client: kafka-go, commit: after}
    expect: {at-least-once: holds}
  - name: Spring, retrying for ever
    settings: {client: spring-kafka, on-error: retry}
    expect: {at-least-once: holds}
