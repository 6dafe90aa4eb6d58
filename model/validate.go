package model

import (
	"errors"
	"fmt"
	"slices"
)

// Validate refuses a configuration that no cluster or client has, or that is past the limits.
func (c Config) Validate() error {
	if err := c.validateSize(); err != nil {
		return err
	}
	if c.MinISR < 1 {
		return fmt.Errorf("MinISR must be at least 1, not %d", c.MinISR)
	}
	return c.Producer.validate()
}

func (c Config) validateSize() error {
	switch {
	case c.RF < 1 || c.RF > MaxRF:
		return fmt.Errorf("RF must be 1 to %d, not %d", MaxRF, c.RF)
	case c.Records < 1 || c.Records > MaxRecords:
		return fmt.Errorf("the number of Records must be 1 to %d, not %d", MaxRecords, c.Records)
	}
	return nil
}

func (p Producer) validate() error {
	switch {
	case !slices.Contains([]Acks{Acks0, Acks1, AcksAll}, p.Acks):
		return fmt.Errorf("Producer.Acks must be Acks0, Acks1 or AcksAll, not %d", uint8(p.Acks))
	case p.Retries < 0:
		return fmt.Errorf("Producer.Retries must be at least 0, not %d", p.Retries)
	case p.MaxInFlight < 1:
		return fmt.Errorf("Producer.MaxInFlight must be at least 1, not %d", p.MaxInFlight)
	case !slices.Contains([]Reaction{BumpEpoch, FailBatch, FailProducer, FailAndBump, FailOnly}, p.OnSequenceError):
		return fmt.Errorf("Producer.OnSequenceError is %d, which is no Reaction", p.OnSequenceError)
	case p.Idempotence && p.Acks != AcksAll:
		return errors.New("Producer.Idempotence needs AcksAll")
	case !p.Idempotence && (p.FirstAlone || p.NumbersEachAttempt || p.MergesRetries):
		return errors.New("Producer.FirstAlone, NumbersEachAttempt and MergesRetries need Idempotence")
	}
	return nil
}

// Validate refuses a count past MaxFaults, and a level of reduction or an abstraction that does not exist.
func (o Options) Validate() error {
	if o.Reduction != NoReduction && !slices.Contains(keepsTraces, o.Reduction) {
		return fmt.Errorf("there is no Reduction %d", o.Reduction)
	}
	if !slices.Contains(everywhere, o.Abstraction) {
		return fmt.Errorf("there is no Abstraction %d", o.Abstraction)
	}
	for kind, n := range o.Faults {
		if n == AnyNumber && o.Abstraction != Exact {
			o.Faults[kind] = 0
		}
	}
	return o.Faults.Validate()
}
