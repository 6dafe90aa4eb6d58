package walk

import (
	"cmp"
	"fmt"
	"slices"
)

// A Choice is a step that is possible now.
type Choice struct {
	Text string
	// Details tell it from others with the same sentence.
	Details []string
	// Like is the same for steps that stand for each other under other settings, whatever comes of them. Only an
	// Adjustable protocol needs it.
	Like string
	// Party is who takes the step, and Rank orders the parties. Faults are grouped by their kind instead.
	Party string
	Rank  int
}

// A link is a choice with the address that takes it.
type link struct {
	Choice
	Address string
}

// A group is the choices of one party, or of one kind of fault.
type group struct {
	Name    string
	Fault   bool
	rank    int
	Choices []link
}

func (v visit[S, T]) groups() ([]group, error) {
	choices, err := v.protocol.Choices(v.walk)
	if err != nil {
		return nil, err
	}
	numberTwins(choices)
	const afterParties = 1 << 16
	var groups []group
	here, next := v.here(), v.walk.Next()
	if len(v.walk.Steps) > 0 {
		here += "."
	}
	for i, token := range v.tokensOf(next) {
		g := group{Name: choices[i].Party, rank: choices[i].Rank}
		if kind, spends := next[i].Spends(); spends {
			g = group{Name: kind.String(), Fault: true, rank: afterParties + int(kind)}
		}
		at := slices.IndexFunc(groups, func(other group) bool { return other.Name == g.Name })
		if at < 0 {
			at, groups = len(groups), append(groups, g)
		}
		groups[at].Choices = append(groups[at].Choices, link{choices[i], here + token})
	}
	slices.SortStableFunc(groups, func(a, b group) int { return cmp.Compare(a.rank, b.rank) })
	return groups, nil
}

// numberTwins numbers the choices that read the same even with their details.
func numberTwins(choices []Choice) {
	twins := map[string][]*Choice{}
	for i, c := range choices {
		key := fmt.Sprint(c.Text, c.Details)
		twins[key] = append(twins[key], &choices[i])
	}
	for _, list := range twins {
		for i, c := range list {
			if len(list) > 1 {
				c.Details = append(c.Details, fmt.Sprintf("way %d of %d", i+1, len(list)))
			}
		}
	}
}
