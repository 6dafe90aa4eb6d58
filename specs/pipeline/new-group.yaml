format: 1
title: A group that has committed nothing skips what arrives while it is away
protocol: pipeline
settings: {new-group: true}
cases:
  - name: latest
    expect:
      at-least-once:
        verdict: violated
        breaks-with:
          - 1 app-crash
          - 1 app-stall
  - name: earliest
    settings: {offset-reset: earliest}
    expect:
      at-least-once: holds
  - name: expired offsets
    settings: {new-group: false}
    bounds: {faults: {offsets-expire: 1}}
    expect:
      at-least-once:
        verdict: violated
        breaks-with:
          - 1 offsets-expire
