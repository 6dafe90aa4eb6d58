format: 1
title: Transactions are no safer than the internal topics that they are written to
protocol: pipeline
settings: {commit: transaction, new-group: false}
cases:
  - name: __consumer_offsets
    bounds: {faults: {lose-offsets: 1, group-rebalance: 1}}
    expect:
      at-least-once:
        verdict: violated
        breaks-with:
          - 1 group-rebalance + 1 lose-offsets
      at-most-once:
        verdict: violated
        breaks-with:
          - 1 group-rebalance + 1 lose-offsets
      no-aborted-read: holds
      atomic:
        verdict: violated
        breaks-with:
          - 1 lose-offsets
      no-hanging-transaction:
        verdict: violated
        breaks-with:
          - 1 lose-offsets
  - name: __transaction_state
    bounds: {faults: {lose-state: 1}}
    expect:
      at-least-once:
        verdict: violated
        breaks-with:
          - 1 lose-state
      at-most-once:
        verdict: violated
        breaks-with:
          - 1 lose-state
      no-aborted-read: holds
      atomic:
        verdict: violated
        breaks-with:
          - 1 lose-state
      no-hanging-transaction:
        verdict: violated
        breaks-with:
          - 1 lose-state
