package spring

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"kafkamc/internal/sources/source"
	"kafkamc/internal/text/names"
)

// defaultProfile is the one that Spring activates when no other is.
const defaultProfile = "default"

// maxProfiles limits the sets of profiles that are read in turn.
const maxProfiles = 200

// A condition holds if any of its alternatives does, or if it has none. An alternative lists
// profiles that must all be active, or inactive if led by "!".
type condition [][]string

func (c condition) holds(active []string) bool {
	return len(c) == 0 || slices.ContainsFunc(c, func(all []string) bool {
		return !slices.ContainsFunc(all, func(term string) bool {
			name, negated := strings.CutPrefix(term, "!")
			return slices.Contains(active, name) == negated
		})
	})
}

// position is the index of the last active profile that the condition names: later ones win.
func (c condition) position(active []string) int {
	position := 0
	for _, name := range slices.Concat(c...) {
		position = max(position, slices.Index(active, name))
	}
	return position
}

var activation = regexp.MustCompile(`^spring\.(profiles|config\.activate\.onprofile)(\.\d+)?$`)

func (doc *document) readCondition() error {
	var own condition
	for _, p := range doc.pairs {
		key := activation.FindStringSubmatch(relaxed(p.Name))
		if key == nil {
			continue
		}
		if strings.ContainsAny(p.Raw, "()$") {
			return fmt.Errorf("%s: a profile expression can have !, & and |, but mc reads no parentheses or placeholders", p.Place)
		}
		expression := strings.Join(strings.Fields(p.Raw), "")
		for alternative := range strings.FieldsFuncSeq(expression, func(c rune) bool { return c == ',' || c == '|' }) {
			own = append(own, strings.Split(alternative, "&"))
		}
		// Before Boot 2.4, a profile's document won wherever it stood in the file.
		if key[1] == "profiles" {
			doc.level = max(doc.level, levelProfile)
		}
	}
	if len(own) > 0 {
		for _, ofFile := range doc.condition {
			for i := range own {
				own[i] = slices.Concat(ofFile, own[i])
			}
		}
		doc.condition = own
	}
	return nil
}

// profileChoices lists the sets of active profiles to report on.
func (docs documents) profileChoices(profile string) ([][]string, error) {
	choices, known := [][]string{{defaultProfile}}, []string{defaultProfile}
	for _, doc := range docs {
		for _, alternative := range doc.condition {
			var active []string
			for _, term := range alternative {
				active = append(active, strings.TrimPrefix(term, "!"))
			}
			known = append(known, active...)
			choices = appendNew(choices, active)
		}
		if len(choices) > maxProfiles {
			return nil, fmt.Errorf("%s: more than the limit of %d profiles", doc.text.Title(), maxProfiles)
		}
	}
	for _, group := range docs.profileGroups() {
		known, choices = append(known, group.name), appendNew(choices, []string{group.name})
	}
	if profile != "" {
		active, err := docs.pickProfiles(profile, known)
		return [][]string{docs.withMembers(active)}, err
	}
	for i, active := range choices {
		choices[i] = docs.withMembers(active)
	}
	return choices, nil
}

func appendNew(choices [][]string, active []string) [][]string {
	if slices.ContainsFunc(choices, func(other []string) bool { return slices.Equal(other, active) }) {
		return choices
	}
	return append(choices, active)
}

func (docs documents) pickProfiles(profile string, known []string) ([]string, error) {
	if len(docs) == 0 {
		return nil, errors.New("--profile picks a Spring profile, but no file is a Spring application's")
	}
	slices.Sort(known)
	known = slices.Compact(known)
	active := strings.FieldsFunc(profile, func(c rune) bool { return c == ',' || c == ' ' })
	for i, name := range active {
		if !slices.Contains(known, name) {
			at, err := names.Index("profile", name, known)
			if err != nil {
				return nil, fmt.Errorf("--profile: %w", err)
			}
			active[i] = known[at]
		}
	}
	return active, nil
}

// A profileGroup is a profile that activates others.
type profileGroup struct {
	name    string
	members []string
}

var groupKey = regexp.MustCompile(`^spring\.profiles\.group\.([^.]+)(\.\d+)?$`)

func (docs documents) profileGroups() []profileGroup {
	var groups []profileGroup
	for _, doc := range docs {
		for _, p := range doc.pairs {
			if key := groupKey.FindStringSubmatch(p.Name); key != nil {
				groups = append(groups, profileGroup{key[1], strings.Fields(strings.ReplaceAll(p.Raw, ",", " "))})
			}
		}
	}
	return groups
}

func (docs documents) warnOfIncludes() (found source.Findings) {
	for _, doc := range docs {
		for _, p := range doc.pairs {
			if strings.HasPrefix(p.Name, "spring.profiles.include") {
				found.Warn("%s: included profiles are reported one by one; list them in --profile to check them together", p.Place)
			}
		}
	}
	return found
}

// withMembers adds the members of the active groups.
func (docs documents) withMembers(active []string) []string {
	groups := docs.profileGroups()
	for i := 0; i < len(active); i++ { // active grows: a member may be a group itself
		for _, group := range groups {
			for _, member := range group.members {
				if group.name == active[i] && !slices.Contains(active, member) {
					active = append(active, member)
				}
			}
		}
	}
	return active
}
