format: 1
title: kafka-go does not send a commit again once its connection has dropped
protocol: pipeline
settings: {client: kafka-go, new-group: false}
bounds: {faults: {drop: 1}}
cases:
  - name: ReadMessage
    expect: {at-least-once: violated, at-most-once: violated}
  - name: FetchMessage and CommitMessages
    settings: {commit: after}
    expect: {at-least-once: holds, at-most-once: violated}
