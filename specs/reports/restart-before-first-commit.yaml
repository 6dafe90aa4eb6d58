# A reader that starts at the last offset commits nothing for a quiet partition. After a restart it starts at the end again.
# https://github.com/segmentio/kafka-go/issues/904
format: 1
title: A partition without an offset loses what arrives during a restart
protocol: pipeline
settings: {client: kafka-go, commit: after, offset-reset: latest, new-group: true}
bounds: {faults: {app-crash: 1}}
cases:
  - name: as reported
    expect: {at-least-once: violated}
  - name: from the first offset
    settings: {offset-reset: earliest}
    expect: {at-least-once: holds}
