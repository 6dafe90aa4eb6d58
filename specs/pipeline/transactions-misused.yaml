format: 1
title: What a transaction does not cover
protocol: pipeline
settings: {commit: transaction, new-group: false}
cases:
  - name: an external effect
    settings: {effect: external}
    expect:
      at-most-once:
        verdict: violated
        breaks-with:
          - 1 handler-error
          - 1 app-crash
          - 1 app-stall
          - 1 expire
          - 1 commit-timeout
          - 1 transaction-timeout
  - name: a read_uncommitted reader
    settings: {reader: read_uncommitted}
    expect:
      no-aborted-read:
        verdict: violated
        breaks-with:
          - 1 handler-error
          - 1 app-crash
          - 1 app-stall
          - 1 expire
          - 1 commit-timeout
          - 1 transaction-timeout
  - name: no seek after an abort
    settings: {rewind: none}
    expect:
      at-least-once:
        verdict: violated
        breaks-with:
          - 1 handler-error
          - 1 expire
          - 1 commit-timeout
          - 1 transaction-timeout
  - name: a retry of the batch
    settings: {rewind: batch}
    expect:
      at-most-once:
        verdict: violated
        breaks-with:
          - 1 commit-timeout
