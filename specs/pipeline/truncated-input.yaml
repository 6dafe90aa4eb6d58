format: 1
title: Without leader epochs, a consumer skips the records that replace a truncated tail
protocol: pipeline
settings: {new-group: false}
bounds: {faults: {lose-input: 2}}
cases:
  - settings: {leader-epochs: false}
    expect:
      at-least-once:
        verdict: violated
        breaks-with:
          - 1 lose-input
  - settings: {leader-epochs: true}
    expect:
      at-least-once: holds
