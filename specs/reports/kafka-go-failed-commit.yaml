# ReadMessage has already taken a record when it commits. If that commit fails, the caller gets the error and not the record.
# https://github.com/segmentio/kafka-go/issues/1179
format: 1
title: kafka-go loses the record whose commit fails
protocol: pipeline
settings: {client: kafka-go, new-group: false}
bounds: {faults: {drop: 1}}
cases:
  - name: as reported
    expect: {at-least-once: violated}
  - name: with FetchMessage and CommitMessages
    settings: {commit: after}
    expect: {at-least-once: holds}
