package sources

import (
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"kafkamc/internal/sources/kustomize"
	"kafkamc/internal/sources/source"
	"kafkamc/internal/sources/spring"
	"kafkamc/internal/text"
)

// This file turns into doubt whatever shows Kafka, and has not been read.

// doubtRefusals refuses the input if one is about a file that was named.
func (r *reader) doubtRefusals() error {
	for _, d := range r.unopened {
		r.found.AddInDoubt(source.Topic, d.Place.File.Name, d)
	}
	for _, refusal := range r.found.Refusals {
		if !refusal.Opaque && slices.ContainsFunc(refusal.Files, func(f *text.File) bool { return r.arrivals[f] == named }) {
			return refusal.Err
		}
		var signs []sign
		for _, file := range refusal.Files {
			signs = append(signs, signsIn(readText{Passage: source.Whole(file), refused: true})...)
		}
		if signs != nil || concernsKafka(refusal) {
			role, d := refusalDoubt(refusal, signs)
			r.found.AddInDoubt(role, d.Place.File.Name, d)
		}
	}
	return nil
}

// concernsKafka is for files without a sign. A word of Kafka in a note, or its address in the values of a chart, is no setting.
func concernsKafka(refusal source.Refusal) bool {
	first := source.Whole(refusal.Files[0])
	isNote := first.HasExtension(".txt") && !source.HasMention(first)
	return refusal.Opaque || !isNote && !errors.Is(refusal.Err, errHelm) && slices.ContainsFunc(refusal.Files, showsKafka)
}

func refusalDoubt(refusal source.Refusal, signs []sign) (source.Role, source.Doubt) {
	first := source.Whole(refusal.Files[0])
	d := source.Doubt{Place: first.Place(1), Keys: source.TopicSettings, Cause: refusal.Err.Error()}
	if mistake, ok := errors.AsType[*source.Error](refusal.Err); ok {
		d.Place, d.Cause = mistake.Place, mistake.Cause
	} else if rest, ok := strings.CutPrefix(d.Cause, first.File.Name+" "); ok {
		d.Cause = "it " + rest
	}
	if kustomize.HasName(first.Name) {
		d.Folder = filepath.Dir(first.File.Name)
	}
	role := source.Topic
	if signs != nil {
		role = signs[0].role
	} else if spring.HasName(first.Name) || mentionsProducer(first) {
		role = source.Producer
	}
	if role == source.Producer {
		d.Keys = source.ProducerSettings
	}
	return role, d
}

// doubtUnexplained adds each setting that was not applied, and each sign of Kafka of which nothing was made.
func (r *reader) doubtUnexplained() {
	given := map[string]bool{}
	for _, id := range slices.Concat(slices.Collect(maps.Keys(r.byID)), r.found.Objects) {
		given[id] = true
	}
	r.found.Doubts = slices.DeleteFunc(r.found.Doubts, func(d source.Doubt) bool { return d.Unless != "" && given[d.Unless] })
	described := map[*text.File][]source.Role{}
	for _, s := range slices.Concat(r.found.Sections, r.found.InDoubt) {
		described[s.File] = append(described[s.File], s.Role)
	}
	explain := r.found.Explainer()
	for _, t := range slices.DeleteFunc(slices.Clone(r.texts), readText.saysNothing) {
		doubts := explain(t.Passage)
		if t.Incidental && !namesKafka(t.Passage) && !strings.Contains(strings.ToLower(t.File.Name), "kafka") {
			doubts = slices.DeleteFunc(doubts, isCommon(t.Passage))
		}
		for _, sign := range signsIn(t) {
			if !t.refused && !slices.Contains(described[t.File], sign.role) {
				described[t.File] = append(described[t.File], sign.role)
				doubts = sign.addTo(&r.found, doubts)
			}
		}
		r.found.Doubts = append(r.found.Doubts, doubts...)
	}
	r.found.Doubts = append(r.found.Doubts, companionDoubts(r.found.Companions, given)...)
}

// doubtForPipelines adds each setting of a consumer, or of Kafka's own topics, that was not applied.
func (r *reader) doubtForPipelines() {
	explain := r.found.PipelineExplainer()
	for _, t := range r.texts {
		relevant := !t.Incidental || namesKafka(t.Passage) || showsConsumer(t.Name, strings.ToLower(t.Body)) || spring.HasName(t.Name)
		if relevant && !t.Log && !t.isBuild {
			r.found.PipelineDoubts = append(r.found.PipelineDoubts, explain(t.Passage)...)
		}
	}
}

// saysNothing is an incidental log, which outside its dumps only tells what was, or a file that was kept only for its name.
func (t readText) saysNothing() bool {
	return t.Incidental && (t.Log || t.Origins == nil && !mayMatter("", t.Body, strings.ToLower(t.Body)) && !kafkaFile.MatchString(t.Name))
}

// doubtEmbedded finds the manifests, statements and commands that code holds as text.
func (r *reader) doubtEmbedded() {
	for _, file := range r.code {
		if whole := r.whole(file); namesKafka(whole) && r.arrivals[file] != ignored {
			for _, sign := range signsIn(readText{Passage: whole, isCode: true}) {
				sign.addTo(&r.found, nil)
			}
		}
	}
}
