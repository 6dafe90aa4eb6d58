package traces

import "kafkamc/model"

// DescribeLast describes the last of some steps, where steps[i] leads from states[i] to states[i+1]. Unlike
// Describe it takes the caller's states, since the model has some steps only while a fault may still follow.
func DescribeLast(config model.Config, steps []model.Step, states []model.State) (Step, error) {
	return (&execution{config: config, steps: steps, states: states}).describeLast()
}

// Harmless describes a chosen run whose last state breaks no property.
func Harmless(config model.Config, steps []model.Step) (*Trace, error) {
	trace, err := Describe(config, steps)
	if err == nil {
		trace.Harmless, trace.Records, trace.Conclusion = true, []string{}, "Nothing is broken so far."
	}
	return trace, err
}

// VerifySteps is Verify for a trace that claims no harm.
func (t *Trace) VerifySteps(config model.Config) error {
	_, err := t.rerun(config)
	return err
}
