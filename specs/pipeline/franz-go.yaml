format: 1
title: franz-go commits a batch only after the next poll, so a rebalance repeats it
protocol: pipeline
settings: {client: franz-go}
expect:
  at-least-once: holds
  at-most-once:
    verdict: violated
    breaks-with:
      - 1 group-rebalance
      - 1 app-crash
      - 1 app-stall
      - 1 expire
