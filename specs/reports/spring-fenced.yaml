# The container only logs that its producer was fenced, since it expects a rebalance. After a timeout none comes, and it polls on.
# https://github.com/spring-projects/spring-kafka/issues/1612
format: 1
title: Spring skips the batch of a transaction that has timed out
protocol: pipeline
settings: {client: spring-kafka, commit: transaction, new-group: false}
bounds: {faults: {transaction-timeout: 1}}
cases:
  - name: as reported
    expect: {at-least-once: violated}
  - name: with a seek to the committed offsets
    settings: {rewind: committed}
    expect: {at-least-once: holds}
