// Package model is a transition system for Kafka's produce path: one partition, its replicas, the
// controller and one producer. Package explore searches it, and package invariants tests its states.
//
// A State is a flat, comparable value. New makes a Model from a Config and a budget of faults. The Model
// gives the initial state, lists the successors of a state in a fixed order, and packs states for the
// search. Messages may be delayed for any time, but a timeout fires only when a fault explains it, which
// keeps the number of states finite.
//
// # Files
//
// Start with State in kafka_state.go, the actions in kafka_action.go, and the method steps in kafka.go.
//
//   - kafka*.go hold the protocol and the faults. Each step names the Kafka method or KIP that it models.
//   - events*.go hold scenarios, which are lists of events that must happen in order.
//   - reduce*.go leave out steps and merge states. Each reduction says why it is sound, and declares when.
//   - abstract*.go hold over-approximations that stay finite for any number of faults.
//   - guide*.go steer a best-first search. They affect only how soon it finds a run.
//   - pack*.go turn a state into a few machine words, and back.
//   - model.go, facts.go, validate.go, decide.go and inspect.go are the interface to the search and to other packages.
//
// The first two groups use nothing from the others, apart from the few names in layout_test.go, so they
// can be compared with Kafka's source on their own.
//
// # Terms
//
//   - The exact model is the protocol without any abstraction or relaxation.
//   - The earlier batch is one that the producer wrote before the run, so that the brokers know it.
//   - A proposal is an AlterPartition request, by which a leader asks the controller to change the ISR.
//   - A producer's session is one producer id and epoch. An orphan is a request that can still reach a
//     broker over a connection that the producer has given up.
//   - A cut is a network failure between zones. The fault Partition makes one broker's links unreliable.
//   - A slow step takes Kafka seconds, as a session timeout does. A prompt producer or broker finishes its
//     pending work before any slow step. See Timing.
//   - min.isr is short for min.insync.replicas.
//
// docs/model.md says what the model leaves out.
package model
