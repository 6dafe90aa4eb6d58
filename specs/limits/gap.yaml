format: 1
title: A record that fails does not hold back the next, with or without idempotence
settings: {kafka: 4.4, rf: 3, min-isr: 2, acks: all}
bounds:
  faults: {drop: 1}
cases:
  - name: no retries
    settings: {retries: 0, idempotence: false}
    expect:
      no-gap:
        verdict: violated
        breaks-with: [1 drop]
        max-steps: 8

  - name: unlimited retries
    expect:
      no-gap: holds

  - name: until the delivery timeout
    bounds:
      faults: {drop: 1, expire: 1}
    expect:
      no-gap:
        verdict: violated
        breaks-with: [1 drop + 1 expire]
