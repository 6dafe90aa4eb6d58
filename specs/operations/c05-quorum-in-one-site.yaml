format: 1
title: With voters 2+1, a crash of the larger site stops writes although two replicas live
settings: {kafka: 4.2, min-isr: 2, zones: [a, a, b, b], controllers: [a, a, b]}
events: [zone-crash a]
expect:
  no-lost-ack: holds
  availability: {zones-down: 0, no-quorum: true, after-events: never}
