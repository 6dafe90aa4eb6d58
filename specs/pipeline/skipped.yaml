format: 1
title: Ways in which an application makes its consumer skip a record
protocol: pipeline
settings: {new-group: false}
cases:
  - name: a worker thread
    settings: {async: true}
    expect:
      at-least-once:
        verdict: violated
        breaks-with:
          - 1 app-crash
  - name: close after an error
    settings: {on-error: close}
    expect:
      at-least-once:
        verdict: violated
        breaks-with:
          - 1 handler-error
          - 1 expire
  - name: commit first
    settings: {commit: before}
    expect:
      at-least-once:
        verdict: violated
        breaks-with:
          - 1 app-crash
          - 1 app-stall + 1 drop
  - name: skip after an error
    settings: {commit: after, on-error: skip}
    expect:
      at-least-once:
        verdict: violated
        breaks-with:
          - 1 handler-error
          - 1 expire
