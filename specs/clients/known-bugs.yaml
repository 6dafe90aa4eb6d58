format: 1
title: Known bugs of client releases, which the model cannot show, are warned of
settings: {kafka: 4.4, rf: 3, min-isr: 2, acks: all, idempotence: true}
cases:
  - settings: {client: "franz-go:1.20.6"}
    expect:
      warning: https://github.com/twmb/franz-go/issues/1217

  - settings: {client: librdkafka}
    expect:
      warning: https://github.com/confluentinc/librdkafka/issues/4953
