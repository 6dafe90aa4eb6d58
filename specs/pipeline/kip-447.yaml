format: 1
title: Each half of KIP-447 is needed, unless each partition has a transactional id
protocol: pipeline
settings: {commit: transaction, new-group: false}
bounds: {faults: [group-rebalance, app-stall]}
cases:
  - name: no group metadata
    settings: {kafka: "3.9", group-metadata: false}
    expect:
      at-most-once:
        verdict: violated
        breaks-with:
          - 1 app-stall
  - name: both halves
    settings: {kafka: "3.9"}
    expect:
      at-most-once: holds
  - name: an id for each partition
    settings: {kafka: "3.9", group-metadata: false, stable-offsets: false, transactional-id: partition}
    expect:
      at-most-once: holds
  - name: no stable offsets
    settings: {stable-offsets: false}
    expect:
      at-most-once:
        verdict: violated
        breaks-with:
          - 1 group-rebalance
          - 1 app-stall
