# A user asked what a replacement gets after a crash in the middle of a record. The library's author answered that it may get the next one.
# https://github.com/confluentinc/librdkafka/issues/1122
format: 1
title: librdkafka commits the record that its consumer dies on
protocol: pipeline
settings: {client: librdkafka, new-group: false}
bounds: {faults: {app-crash: 1}}
cases:
  - name: as reported
    expect: {at-least-once: violated}
  - name: with the offset stored afterwards
    settings: {commit: marked}
    expect: {at-least-once: holds}
