format: 1
title: Without KIP-903, a late proposal admits a broker that came back empty
settings: {kafka: 4.4, rf: 3, min-isr: 2, acks: all, idempotence: true}
bounds:
  records: 1
  faults: {partition: 1, disk-loss: 1}
cases:
  - name: without the guard
    settings: {without: kip-903}
    expect:
      no-lost-ack:
        verdict: violated
        breaks-with: [1 partition + 1 disk-loss]

  - name: with the guard
    expect:
      no-lost-ack: holds
