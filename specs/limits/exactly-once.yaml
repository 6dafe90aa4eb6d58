format: 1
title: With five requests in flight, the lists of duplicates and reorderings are complete
settings: {kafka: 4.4, rf: 3, min-isr: 2, acks: all, idempotence: true}
cases:
  - name: drops
    bounds:
      faults: {drop: any}
    expect:
      no-duplicate: holds
      in-order: holds

  - name: drops and expires
    bounds:
      faults: {drop: any, expire: any}
    expect:
      in-order: holds
      no-duplicate:
        verdict: violated
        breaks-with:
          - 1 drop + 1 expire

  - name: expires and crashes
    bounds:
      faults: {expire: any, crash: any}
    expect:
      in-order:
        verdict: violated
        breaks-with:
          - 1 crash
      no-duplicate:
        verdict: violated
        breaks-with:
          - 2 crashes
