package report

import (
	"slices"

	"kafkamc/check"
	"kafkamc/fault"
	"kafkamc/internal/chain"
	"kafkamc/internal/text/markup"
	"kafkamc/pipeline"
)

// A box is a stage or a topic in the picture of a chain.
type box struct {
	Name, Guarantee, Faults, Class string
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
		worst := check.Outcome{Verdict: check.Holds}
		b := box{Name: stage.Name, Guarantee: chain.Guarantee(stage.Properties[pipeline.AtLeastOnce].Verdict, stage.Properties[pipeline.AtMostOnce].Verdict)}
		for _, p := range checked(v.Result()) {
			if o, has := stage.Properties[p]; has {
				worst.Verdict, worst.BreaksWith = worst.Verdict.And(o.Verdict), append(worst.BreaksWith, o.BreaksWith...)
			}
			if o := v.Properties[p]; o.Hop == stage.Name && o.Verdict == check.Violated {
				b.Breaks = append(b.Breaks, p.String())
			}
		}
		slices.SortFunc(worst.BreaksWith, fault.Set.Compare)
		if b.Class = toneClasses[setsCell(worst).tone]; worst.BreaksWith != nil {
			b.Faults = "with " + markup.Count(worst.BreaksWith[0].Total(), "fault")
		}
		// Several producers may write one topic.
		if boxes = append(boxes, b); !slices.ContainsFunc(v.Stages[i+1:], func(later chain.Stage) bool { return later.Out == stage.Out }) {
			topic(stage.Out)
		}
	}
	return boxes
}
