// Package model is Kafka as pure transitions: one partition, its replicas, the controller and
// one producer.
//
// A State is a flat value. A Model lists the steps that can follow a state, always in the same
// order, and packs states for the search. Each actor has a file, in which each step names the
// Kafka method or KIP that it stands for; kafka.go lists them all. The files reduce*.go choose among
// those steps, abstract*.go take them on simpler states, and no actor knows of either. docs/model.md
// says what is left out.
//
// Messages may be delayed for any time, but a timeout fires only when a fault explains it. That
// is what keeps the number of states finite.
package model
