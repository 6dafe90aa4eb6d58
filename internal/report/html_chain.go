package report

import (
	"slices"

	"kafkamc/check"
	"kafkamc/internal/chain"
	"kafkamc/pipeline"
)

// A box is a stage or a topic in the picture of a chain.
type box struct {
	Name, Guarantee, Class string
	// Breaks are the properties of the chain for which the stage is to blame.
	Breaks []string
}

func drawChain(v chain.Verdict) (boxes []box) {
	topic := func(name string) {
		if b := (box{Name: name, Class: "topic"}); name != "" && (boxes == nil || boxes[len(boxes)-1].Name != name) {
			boxes = append(boxes, b)
		}
	}
	for i, stage := range v.Stages {
		topic(stage.In)
		verdict := check.Holds
		b := box{Name: stage.Name, Guarantee: chain.Guarantee(stage.Properties[pipeline.AtLeastOnce].Verdict, stage.Properties[pipeline.AtMostOnce].Verdict)}
		for _, p := range checked(v.Result()) {
			if o, has := stage.Properties[p]; has {
				verdict = verdict.And(o.Verdict)
			}
			if o := v.Properties[p]; o.Hop == stage.Name && o.Verdict == check.Violated {
				b.Breaks = append(b.Breaks, p.String())
			}
		}
		if b.Class = toneClasses[setsCell(check.Outcome{Verdict: verdict}).tone]; stage.Role == chain.OfWriter {
			b.Guarantee = "may abort"
		}
		// Several producers may write one topic.
		if boxes = append(boxes, b); !slices.ContainsFunc(v.Stages[i+1:], func(later chain.Stage) bool { return later.Out == stage.Out }) {
			topic(stage.Out)
		}
	}
	return boxes
}
