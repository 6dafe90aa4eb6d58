format: 1
title: One request in flight is exactly once through any drops and crashes, but not through partitions
settings: {kafka: 4.4, rf: 3, min-isr: 2, acks: all, idempotence: true, max-in-flight: 1}
cases:
  - name: drops and crashes
    bounds:
      faults: {drop: any, crash: any}
    expect:
      no-lost-ack: holds
      no-duplicate: holds
      in-order: holds

  # A deposed leader that lacks the batch before answers OUT_OF_ORDER_SEQUENCE_NUMBER.
  - name: a deposed leader
    bounds:
      faults: {drop: any, crash: any, partition: any}
    expect:
      in-order: holds
      no-duplicate:
        verdict: violated
        breaks-with:
          - 1 drop + 1 crash + 1 partition
          - 2 crashes + 1 partition
          - 1 drop + 2 partitions
          - 1 crash + 2 partitions
          - 3 partitions
