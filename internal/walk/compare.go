package walk

import (
	"cmp"
	"slices"
	"strings"
)

// taken has the Choice for each step of the run.
func (v visit[S, T]) taken() ([]Choice, error) {
	taken := make([]Choice, len(v.walk.Steps))
	for i, step := range v.walk.Steps {
		before := v.walk.Upto(i)
		choices, err := v.protocol.Choices(before)
		if err != nil {
			return nil, err
		}
		taken[i] = choices[slices.Index(before.Next(), step)]
	}
	return taken, nil
}

// closest finds the choice that best stands for a step of another run, or returns -1.
func closest(choices []Choice, to Choice) int {
	for _, fits := range []func(Choice) bool{
		func(c Choice) bool { return c.Text == to.Text && slices.Equal(c.Details, to.Details) },
		func(c Choice) bool { return c.Text == to.Text },
		func(Choice) bool { return true },
	} {
		if i := slices.IndexFunc(choices, func(c Choice) bool { return c.Like == to.Like && fits(c) }); i >= 0 {
			return i
		}
	}
	return -1
}

// carry takes the steps of the other run, and skips those that are not possible when their turn comes.
func (v visit[S, T]) carry() (visit[S, T], error) {
	steps, err := v.was.taken()
	if err != nil {
		return v, err
	}
	for _, step := range steps {
		choices, err := v.protocol.Choices(v.walk)
		if err != nil {
			return v, err
		}
		if i := closest(choices, step); i >= 0 {
			v.walk, _ = v.walk.Take(v.walk.Next()[i])
		}
	}
	v.carried = true
	return v, nil
}

// A comparison has the run from before a change of settings beside the present one.
type comparison struct {
	Was, Now side
	Rows     []row
	// Parting is the first row that differs, if any. Reasons say why its step is not possible now.
	Parting *row
	Reasons []string
	// Back swaps the two runs, and Alone drops the other.
	Back, Alone string
}

// A side is one of the two runs: the settings in which it differs, and the properties that it breaks.
type side struct{ Settings, Broken string }

// A row has a step of each run, or of one. Impossible says that the present run could not have had Was.
type row struct {
	Was, Now   numbered
	Impossible bool
}

// numbered is a step with its number, from 1.
type numbered struct {
	Number int
	Text   string
}

// Differs tells the template which rows to mark.
func (r row) Differs() bool { return r.Was.Text != r.Now.Text }

func (v visit[S, T]) compare() (*comparison, error) {
	c := &comparison{Back: v.was.comparedWith(&v), Alone: v.comparedWith(nil)}
	var err error
	if c.Was, err = v.was.beside(v, "before"); err != nil {
		return nil, err
	}
	if c.Now, err = v.beside(*v.was, "now"); err != nil {
		return nil, err
	}
	if c.Rows, err = v.align(); err != nil {
		return nil, err
	}
	common := slices.IndexFunc(c.Rows, row.Differs)
	if common < 0 {
		return c, nil
	}
	c.Parting = &c.Rows[common]
	if c.Parting.Impossible {
		c.Reasons, err = v.newReasons(common)
	}
	return c, err
}

// beside describes v by the settings in which it differs from the other run, or else by a name.
func (v visit[S, T]) beside(other visit[S, T], name string) (side, error) {
	var differences []string
	theirs := other.settings()
	for i, c := range v.settings() {
		if c.Value != theirs[i].Value {
			differences = append(differences, c.Name+"="+c.Value)
		}
	}
	end, err := v.protocol.Describe(v.walk)
	return side{cmp.Or(strings.Join(differences, ", "), name), series(end.broken(), "and")}, err
}

// align pairs the steps of the two runs as carry does.
func (v visit[S, T]) align() (rows []row, _ error) {
	was, err := v.was.taken()
	if err != nil {
		return nil, err
	}
	now, err := v.taken()
	if err != nil {
		return nil, err
	}
	done := 0
	for i, step := range was {
		r := row{Was: numbered{i + 1, step.Text}}
		if done < len(now) && now[done].Like == step.Like {
			r.Now, done = numbered{done + 1, now[done].Text}, done+1
		} else {
			choices, err := v.protocol.Choices(v.walk.Upto(done))
			if err != nil {
				return nil, err
			}
			r.Impossible = closest(choices, step) < 0
		}
		rows = append(rows, r)
	}
	for ; done < len(now); done++ {
		rows = append(rows, row{Now: numbered{done + 1, now[done].Text}})
	}
	return rows, nil
}

// newReasons are what the present run waits for after the steps that both have in common, and the other did not.
func (v visit[S, T]) newReasons(common int) ([]string, error) {
	was, err := v.was.protocol.Describe(v.was.walk.Upto(common))
	if err != nil {
		return nil, err
	}
	now, err := v.protocol.Describe(v.walk.Upto(common))
	return slices.DeleteFunc(now.Waiting, func(reason string) bool { return slices.Contains(was.Waiting, reason) }), err
}
