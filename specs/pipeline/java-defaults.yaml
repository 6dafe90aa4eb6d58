format: 1
title: Java's automatic commit skips nothing in a plain loop, and repeats records after a crash
protocol: pipeline
settings: {new-group: false}
expect:
  at-least-once: holds
  at-most-once:
    verdict: violated
    breaks-with:
      - 1 app-crash
      - 1 app-stall
      - 1 expire
      - 1 group-rebalance + 1 drop
