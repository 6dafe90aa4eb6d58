format: 1
title: An established producer that never stalls is safe from some duplicates, but from no loss
settings: {kafka: 4.4, rf: 3, min-isr: 2, acks: all, idempotence: true, fresh-producer: false}
bounds: {timing: prompt}
cases:
  - name: two crashes
    bounds: {faults: {crash: 2}}
    expect:
      no-duplicate: holds # The ack of the batch that a restart would forget has been read.
  - name: one replica, one crash
    settings: {rf: 1, min-isr: 1}
    bounds: {faults: {crash: 1}}
    expect:
      no-duplicate: holds
  - name: one replica, one crash, a stalled producer
    settings: {rf: 1, min-isr: 1}
    bounds: {faults: {crash: 1}, timing: any}
    expect:
      no-duplicate:
        verdict: violated
        breaks-with: [1 crash]
  - name: acks=1, one crash
    settings: {acks: 1, idempotence: false}
    bounds: {faults: {crash: 1}}
    expect:
      no-lost-ack:
        verdict: violated
        breaks-with: [1 crash]
      no-duplicate:
        verdict: violated
        breaks-with: [1 crash] # The leader dies between the append and its answer.
  - name: any two faults
    expect:
      no-duplicate:
        verdict: violated
        breaks-with:
          - 1 drop + 1 expire
          - 1 rebalance + 1 power-loss
          - 1 restart + 1 power-loss
          - 1 crash + 1 power-loss
          - 1 partition + 1 power-loss
          - 2 power-losses
          - 1 power-loss + 1 disk-loss
