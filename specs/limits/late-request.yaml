format: 1
title: After a delivery timeout, a late request can duplicate in spite of idempotence
# The expiry makes the producer bump its epoch, and the drop leaves a request of the old epoch on
# its way. The broker refuses that request only if it has already seen the new epoch.
settings: {kafka: 4.4, rf: 1, min-isr: 1, acks: all, idempotence: true}
bounds:
  faults: {drop: 1, expire: 1}
expect:
  no-lost-ack: holds
  no-duplicate:
    verdict: violated
    breaks-with: [1 drop + 1 expire]
