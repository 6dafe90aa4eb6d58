package sources

import (
	"slices"

	"kafkamc/internal/sources/source"
	"kafkamc/internal/text"
)

// An Account says what became of each file.
type Account struct {
	Read []string `json:"read"`
	// InDoubt show Kafka, and were not wholly understood.
	InDoubt   []string `json:"in_doubt"`
	Unrelated int      `json:"unrelated"`
}

// Account is of the files alone, whatever flags or a spec may settle.
func (r *Reading) Account() Account {
	a := Account{Read: []string{}, InDoubt: []string{}, Unrelated: r.unrelated}
	used, doubted := r.used(), map[*text.File]bool{}
	doubts := slices.Concat(r.found.Doubts, r.found.PipelineDoubts)
	for _, s := range slices.Concat(r.found.All(), r.found.InDoubt) {
		doubts = append(doubts, s.Doubts...)
	}
	for _, d := range doubts {
		if !doubted[d.Place.File] {
			a.InDoubt, doubted[d.Place.File] = append(a.InDoubt, d.Place.File.Name), true
		}
	}
	for _, file := range r.Files {
		switch {
		case doubted[file]:
		case used[file] || r.arrivals[file] == named:
			a.Read = append(a.Read, file.Name)
		case r.arrivals[file] != referenced:
			a.Unrelated++
		}
	}
	slices.Sort(a.Read)
	slices.Sort(a.InDoubt)
	return a
}

// used are the files that have given something, or were a part of what has.
func (r *Reading) used() map[*text.File]bool {
	used := usedFiles(r.found)
	for _, file := range r.found.Parts {
		used[file] = true
	}
	for _, f := range r.found.Fragments {
		used[f.Text.File] = used[f.Text.File] || !f.Variables && showsKafka(f.Text.File)
	}
	for _, v := range r.services {
		for _, c := range v.build.Clients {
			used[c.Place.File] = true
		}
		if len(v.producers) > 0 {
			used[v.build.Java.Place.File] = true
		}
		for _, f := range v.code {
			used[f.File] = f.namesKafka
		}
	}
	return used
}

// IgnoreEntry is what a spec lists under ignore to accept a doubt: its folder or its file if nothing else of that is read, or else its line.
func (r *Reading) IgnoreEntry(d source.Doubt) string {
	used := usedFiles(r.found)
	hasUsed := slices.ContainsFunc(r.Files, func(f *text.File) bool { return used[f] && matchesPath(d.Folder, f.Name) })
	switch {
	case d.Folder != "" && d.Folder != "." && !hasUsed:
		return d.Folder
	case used[d.Place.File] || slices.Contains(r.found.Parts, d.Place.File) || r.arrivals[d.Place.File] == named:
		return d.Place.String()
	}
	return d.Place.File.Name
}
