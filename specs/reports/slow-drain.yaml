# A sarama consumer took too long to finish its records in a rebalance. The group went on without it, and the sink got duplicates.
# https://github.com/knative-extensions/eventing-kafka/issues/629
format: 1
title: A member that is evicted while it drains delivers its records twice
protocol: pipeline
settings: {client: sarama, effect: external, new-group: false}
bounds: {faults: {app-stall: 1}}
cases:
  - name: as reported
    expect: {at-least-once: holds, at-most-once: violated}
  - name: with a commit after each batch
    settings: {commit: after}
    expect: {at-least-once: holds, at-most-once: violated}
