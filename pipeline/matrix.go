package pipeline

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"kafkamc/check"
	"kafkamc/invariants"
)

// A matrixList is a setting that takes a list in a matrix, with its default there.
type matrixList struct{ key, fallback string }

var matrixLists = []matrixList{
	{"kafka", ""},
	{"client", strings.Join(slices.DeleteFunc(Clients(), func(name string) bool { return name == "dotnet" || name == "quarkus" || name == "connect" }), ",")},
	{"commit", "auto,before,after,transaction"},
}

// TakesList reports whether a setting may have several values in a matrix.
func TakesList(key string) bool {
	return slices.ContainsFunc(matrixLists, func(list matrixList) bool { return list.key == key })
}

// Matrix has a question for each combination of the lists in a request. It leaves out those that are impossible,
// unless that is all of them. Each has the same bounds, and the first two properties unless some are named.
func Matrix(request check.Request) (questions []check.Question, refusal error) {
	bounds, err := request.Limits.OrKinds(Protocol.Faults &^ Protocol.RareFaults).Bounds()
	if err != nil {
		return nil, err
	}
	if request.Properties == nil {
		request.Properties = []invariants.Property{AtLeastOnce, AtMostOnce}
	}
	rows, err := combinations(request.Settings)
	if err != nil {
		return nil, err
	}
	for _, row := range rows {
		q, err := Protocol.Question(check.Request{Settings: row, Properties: request.Properties})
		if q.Bounds = bounds; err == nil {
			err = q.Validate()
		}
		if refusal = cmp.Or(refusal, err); err == nil {
			questions = append(questions, q)
		}
	}
	if questions != nil {
		return questions, nil
	}
	return nil, refusal
}

// combinations refuses a value that is wrong by itself, which would otherwise pass for an impossible row.
func combinations(given map[string]string) ([]map[string]string, error) {
	rows := []map[string]string{{}}
	maps.Copy(rows[0], given)
	for _, list := range matrixLists {
		values := strings.FieldsFunc(cmp.Or(given[list.key], list.fallback), func(r rune) bool { return r == ',' || r == ' ' })
		var longer []map[string]string
		for _, row := range rows {
			for _, value := range values {
				alone := map[string]string{"client": "librdkafka", list.key: value} // That client has every way to commit.
				if _, err := bind(alone); err != nil {
					return nil, err
				}
				longer = append(longer, maps.Clone(row))
				longer[len(longer)-1][list.key] = value
			}
		}
		if longer != nil {
			rows = longer
		}
	}
	return rows, nil
}
