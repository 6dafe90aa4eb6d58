format: 1
title: ZooKeeper mode never got the guard of KIP-903
# Without ELR, a partition and a disk loss lose data in another way, so these faults differ from
# those of kip-903-late-proposal.yaml. With KRaft they lose data as in limits/stale-positions.yaml.
settings: {kafka: 3.9, zookeeper: true, rf: 3, min-isr: 2, acks: all, idempotence: true}
bounds:
  records: 1
  faults: {rebalance: 1, crash: 1, disk-loss: 1}
expect:
  no-lost-ack:
    verdict: violated
    breaks-with: [1 rebalance + 1 crash + 1 disk-loss]
