format: 1
title: "KAFKA-18723: a slow answer to a fetch leaves a follower in sync with another log"
settings: {rf: 3, min-isr: 2, acks: 1}
bounds:
  faults: {rebalance: 1, drop: 1}
cases:
  - settings: {kafka: 3.9.0}
    expect:
      log-matching: {verdict: violated, breaks-with: [1 rebalance + 1 drop]}

  - settings: {kafka: 3.9.1}
    expect:
      log-matching: holds
