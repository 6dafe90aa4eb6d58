format: 1
title: A broker in controlled shutdown fetches from no leader elected since
settings: {kafka: 4.4, rf: 3, min-isr: 2, acks: all, idempotence: true}
bounds:
  faults: {restart: 1, rebalance: 1}
expect:
  no-duplicate:
    verdict: violated
    breaks-with:
      - 1 rebalance + 1 restart
