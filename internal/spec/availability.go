package spec

import (
	"fmt"
	"strings"

	"kafkamc/check"
	"kafkamc/invariants"
	"kafkamc/model"
)

// Availability is what is expected of writes. Its Error, ZonesDown and AfterEvents are zero for any.
type Availability struct {
	check.Availability
	// AtLeast: more brokers may be down too. With AnyBrokers, fewer may as well.
	AtLeast    bool `json:"at_least,omitempty"`
	AnyBrokers bool `json:"any_brokers,omitempty"`
	// ByQuorum is whether it is the quorum that limits the brokers or the zones down.
	ByQuorum *bool `json:"by_quorum,omitempty"`
	// Blank: the key is there without a value, for an update to fill.
	Blank bool `json:"-"`
}

// Found is what got says of the things that a asks about. Nil and a blank ask about all.
func (a *Availability) Found(got check.Availability) *Availability {
	all := a == nil || a.Blank
	found := &Availability{Availability: check.Availability{Writable: got.Writable, BrokersDown: got.BrokersDown}}
	if all || a.Error != "" {
		found.Error = got.Error
	}
	if all || a.ZonesDown != nil {
		found.ZonesDown = got.ZonesDown
	}
	if all || a.AfterEvents != "" {
		found.AfterEvents = got.AfterEvents
	}
	if byQuorum := got.NoQuorum || got.ZoneOutage != nil && got.ZoneOutage.NoQuorum; all && byQuorum || !all && a.ByQuorum != nil {
		found.ByQuorum = &byQuorum
	}
	if all {
		return found
	}
	// What these settings cannot have, such as zones, must not leave an expectation of nothing.
	found.AtLeast, found.AnyBrokers = a.AtLeast, a.AnyBrokers && (found.ZonesDown != nil || found.AfterEvents != "")
	if a.AtLeast && got.BrokersDown > a.BrokersDown {
		found.BrokersDown, found.Error = a.BrokersDown, a.Error
	}
	return found
}

func readAvailability(availability field) (*Availability, error) {
	if isBlank(availability) {
		return &Availability{Blank: true}, nil
	}
	a := Availability{Availability: check.Availability{Writable: true}, AnyBrokers: true}
	keys := []string{"brokers-down", "brokers-down-at-least", "writable", "error", "zones-down", "no-quorum", "after-events"}
	err := eachKey(availability, keys, a.read)
	counted := !a.AnyBrokers || a.Writable && (a.ZonesDown != nil || a.AfterEvents != "")
	if err == nil && counted != a.Writable {
		err = mistakef(availability, `availability needs either brokers-down or "writable: false", or else zones-down or after-events`)
	}
	a.AnyBrokers = a.AnyBrokers && a.Writable
	return &a, err
}

func (a *Availability) read(f field) (err error) {
	switch f.Name {
	case "brokers-down", "brokers-down-at-least":
		if !a.AnyBrokers {
			return mistakef(f, "give brokers-down or brokers-down-at-least, not both")
		}
		a.BrokersDown, err = whole(f, 0, model.MaxRF)
		a.AnyBrokers, a.AtLeast = false, f.Name != "brokers-down"
	case "writable":
		a.Writable, err = yesOrNo(f)
	case "error":
		a.Error, err = single(f)
	case "zones-down":
		a.ZonesDown = new(int)
		*a.ZonesDown, err = whole(f, 0, model.MaxZones)
	case "no-quorum":
		a.ByQuorum = new(bool)
		*a.ByQuorum, err = yesOrNo(f)
	case "after-events":
		var word string
		word, err = choice(f, string(invariants.AlwaysResumes), string(invariants.SometimesResumes), string(invariants.NeverResumes))
		a.AfterEvents = invariants.Resumption(word)
	}
	return err
}

func (a *Availability) lines() []string {
	var details []string
	switch {
	case a.Blank:
		return []string{"availability:"}
	case !a.Writable:
		details = append(details, "writable: false")
	case a.AtLeast:
		details = append(details, fmt.Sprint("brokers-down-at-least: ", a.BrokersDown))
	case !a.AnyBrokers:
		details = append(details, fmt.Sprint("brokers-down: ", a.BrokersDown))
	}
	if a.Error != "" {
		details = append(details, "error: "+scalar(a.Error))
	}
	if a.ZonesDown != nil {
		details = append(details, fmt.Sprint("zones-down: ", *a.ZonesDown))
	}
	if a.ByQuorum != nil {
		details = append(details, fmt.Sprint("no-quorum: ", *a.ByQuorum))
	}
	if a.AfterEvents != "" {
		details = append(details, "after-events: "+string(a.AfterEvents))
	}
	return []string{"availability: {" + strings.Join(details, ", ") + "}"}
}
