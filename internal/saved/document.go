// Package saved is the JSON document that --format json writes, and that later commands read.
package saved

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"

	"kafkamc/check"
	"kafkamc/internal/chain"
	"kafkamc/internal/text"
)

// Format is the version of the document. Adding a key does not change it: readers skip keys that
// they do not know.
const Format = 1

// maxDocumentSize is several times what a thousand topics with three traces each take, even in UTF-16.
const maxDocumentSize = 1 << 30

// Document is what --format json writes.
type Document struct {
	Format int `json:"format"`
	// Command is the one that made the results, such as "check".
	Command string `json:"command,omitempty"`
	// Arguments ask the same question again: the files, settings and bounds given to the command.
	Arguments []string `json:"arguments,omitempty"`
	// Shard is set if the results cover only a share of the work.
	Shard   *check.Shard   `json:"shard,omitempty"`
	Results []check.Result `json:"results"`
	// Pipelines join the results, if they are the stages of pipelines that files describe.
	Pipelines []chain.Verdict `json:"pipelines,omitempty"`
	// NotCovered is the command for the consumers and transactions in the files of "mc check".
	NotCovered string `json:"not_covered,omitempty"`
	// Expectations is what "mc verify" compares the results with, in a form of its own.
	Expectations jsontext.Value `json:"expectations,omitempty"`
}

// Verdict is that of all the results together.
func (d Document) Verdict() check.Verdict {
	verdict := check.Holds
	for _, r := range d.Answers() {
		verdict = verdict.And(r.Verdict())
	}
	return verdict
}

// Answers are the results, or else those of whole pipelines.
func (d Document) Answers() (answers []check.Result) {
	if d.Pipelines == nil {
		return d.Results
	}
	for _, v := range d.Pipelines {
		answers = append(answers, v.Result())
	}
	return answers
}

// Add adds a pipeline with its results.
func (d *Document) Add(a chain.Answer) {
	for i := range a.Stages {
		a.Stages[i].Result += len(d.Results)
	}
	d.Pipelines, d.Results = append(d.Pipelines, a.Verdict), append(d.Results, a.Results...)
}

// IsMatrix reports that the results are shown as the rows of one table.
func (d Document) IsMatrix() bool {
	return d.Command == "matrix" || d.Command == "pipeline" && slices.Contains(d.Arguments, "--matrix")
}

// CutShort reports whether this run left one of its fault sets unfinished. A shard that did its whole share
// was not cut short.
func (d Document) CutShort() bool {
	return slices.ContainsFunc(d.Results, func(r check.Result) bool { return r.CutShort() && len(r.Incomplete.Unfinished) > 0 })
}

// Write writes the document in the current format.
func (d Document) Write(w io.Writer) error {
	d.Format = Format
	return json.MarshalEncode(jsontext.NewEncoder(w, jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true)), d,
		json.Deterministic(true), jsonv1.OmitEmptyWithLegacySemantics(true), json.WithMarshalers(json.MarshalToFunc(writeResult)))
}

// Load reads the document at path, or from stdin if path is "-". It checks that the document is
// well formed; only the model can tell whether a trace is true.
func Load(path string, stdin io.Reader) (_ Document, err error) {
	var file *text.File
	if path == "-" {
		file, err = text.Read(SourceName(path), stdin, maxDocumentSize)
	} else {
		file, err = text.Open(path, path, maxDocumentSize)
	}
	if err != nil {
		return Document{}, err
	}
	data := []byte(file.Text)
	d, err := parse(data)
	if err != nil {
		line, cause := locate(data, err)
		return Document{}, fmt.Errorf("%s:%d: %s", SourceName(path), line, cause)
	}
	return d, nil
}

// SourceName is how messages refer to a path given to Load.
func SourceName(path string) string {
	if path == "-" {
		return "standard input"
	}
	return path
}

func parse(data []byte) (Document, error) {
	const advice = "save a result with --format json"
	switch text := bytes.TrimSpace(data); {
	case len(text) == 0:
		return Document{}, errors.New("the file is empty; " + advice)
	case text[0] != '{':
		return Document{}, errors.New("not a JSON object; " + advice + ", and keep standard error out of the file")
	}
	// The version comes first, since a newer document may differ in any other way.
	var header struct {
		Format *int `json:"format"`
	}
	switch err := json.Unmarshal(data, &header); {
	case err != nil:
		return Document{}, err
	case header.Format == nil:
		return Document{}, errors.New(`no "format" key, so mc did not write this; ` + advice)
	case *header.Format > Format:
		return Document{}, flawf("/format", "format %d is from a newer mc; this one reads format %d", *header.Format, Format)
	case *header.Format < 1:
		return Document{}, flawf("/format", "there is no format %d", *header.Format)
	}
	var d Document
	if err := json.Unmarshal(data, &d, json.WithUnmarshalers(json.UnmarshalFromFunc(readResult))); err != nil {
		return d, err
	}
	if err := requireKeys(data); err != nil {
		return d, err
	}
	return d, d.validate()
}

// locate finds the line of a parse error, and words its cause without Go's type names.
func locate(data []byte, err error) (line int, cause string) {
	var offset int64
	cause = err.Error()
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		offset, cause = syntax.ByteOffset, "invalid JSON: "+syntax.Err.Error()
		if errors.Is(err, io.ErrUnexpectedEOF) {
			cause = "the JSON ends too early; was the file cut off?"
		}
	}
	if semantic, ok := errors.AsType[*json.SemanticError](err); ok {
		offset, cause = semantic.ByteOffset, semanticCause(semantic)
	}
	if flaw, ok := errors.AsType[*flawError](err); ok {
		offset, cause = offsetOf(data, flaw.at), flaw.cause
	}
	return 1 + bytes.Count(data[:min(offset, int64(len(data)))], []byte("\n")), cause
}

func semanticCause(err *json.SemanticError) string {
	if err.Err != nil && len(err.JSONValue) == 0 && !strings.HasPrefix(err.Err.Error(), "json:") {
		return fmt.Sprintf("%q: %v", err.JSONPointer.LastToken(), err.Err)
	}
	return fmt.Sprintf("%q has the wrong type of value", err.JSONPointer.LastToken())
}

// offsetOf finds where the value at pointer starts, or 0 if it is not there.
func offsetOf(data []byte, pointer jsontext.Pointer) int64 {
	decoder := jsontext.NewDecoder(bytes.NewReader(data))
	for {
		if _, err := decoder.ReadToken(); err != nil {
			return 0
		}
		if decoder.StackPointer() == pointer {
			return decoder.InputOffset()
		}
	}
}
