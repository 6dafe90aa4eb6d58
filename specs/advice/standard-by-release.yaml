format: 1
title: The standard setup by release, for any number of failures
settings: {rf: 3, min-isr: 2, acks: all, idempotence: true}
bounds: # standard-any-faults.yaml has leader moves and clean restarts too.
  max-faults: any
  faults: [drop, crash, partition, power-loss, disk-loss]
cases:
  - name: Kafka 2.8
    settings: {kafka: 2.8}
    expect: &before-elr
      no-lost-ack:
        verdict: violated
        breaks-with:
          - 1 partition + 1 power-loss
          - 1 partition + 1 disk-loss
          - 2 crashes + 1 power-loss
          - 1 crash + 2 power-losses
          - 3 power-losses
          - 2 crashes + 1 disk-loss
          - 1 crash + 1 power-loss + 1 disk-loss
          - 2 power-losses + 1 disk-loss
          - 1 crash + 2 disk-losses
          - 1 power-loss + 2 disk-losses
          - 3 disk-losses
  - name: Kafka 3.9
    settings: {kafka: 3.9}
    expect: *before-elr
  - name: Kafka 4.0
    settings: {kafka: 4.0}
    expect: *before-elr
  - name: Kafka 4.2
    settings: {kafka: 4.2}
    expect:
      no-lost-ack:
        verdict: violated
        breaks-with:
          - 1 partition + 1 disk-loss
          - 2 crashes + 1 power-loss
          - 1 crash + 1 partition + 1 power-loss
          - 1 crash + 2 power-losses
          - 1 partition + 2 power-losses
          - 3 power-losses
          - 2 crashes + 1 disk-loss
          - 1 crash + 1 power-loss + 1 disk-loss
          - 2 power-losses + 1 disk-loss
          - 1 crash + 2 disk-losses
          - 1 power-loss + 2 disk-losses
          - 3 disk-losses
  - name: Kafka 4.4
    settings: {kafka: 4.4}
    expect:
      no-lost-ack:
        verdict: violated
        breaks-with:
          - 2 crashes + 1 power-loss
          - 1 crash + 1 partition + 1 power-loss
          - 1 crash + 2 power-losses
          - 1 partition + 2 power-losses
          - 3 power-losses
          - 2 crashes + 1 disk-loss
          - 1 crash + 1 partition + 1 disk-loss
          - 1 crash + 1 power-loss + 1 disk-loss
          - 1 partition + 1 power-loss + 1 disk-loss
          - 2 power-losses + 1 disk-loss
          - 1 crash + 2 disk-losses
          - 1 partition + 2 disk-losses
          - 1 power-loss + 2 disk-losses
          - 3 disk-losses
