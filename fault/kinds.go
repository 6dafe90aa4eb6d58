package fault

import "encoding/json"

// Kinds is a set of fault kinds. In JSON it is a list such as ["crash", "partition"].
type Kinds uint64

// All is every kind. It stops compiling when the catalogue outgrows the type.
const All Kinds = 1<<Count - 1

// Has reports whether kind is in the set.
func (k Kinds) Has(kind Kind) bool { return k&(1<<kind) != 0 }

// With is the set and kind.
func (k Kinds) With(kind Kind) Kinds { return k | 1<<kind }

// List has the mildest kind first.
func (k Kinds) List() (list []Kind) {
	for _, kind := range mildestFirst {
		if k.Has(kind) {
			list = append(list, kind)
		}
	}
	return list
}

// MarshalJSON writes the names of the kinds.
func (k Kinds) MarshalJSON() ([]byte, error) { return json.Marshal(k.List()) }

// UnmarshalJSON reads what MarshalJSON writes.
func (k *Kinds) UnmarshalJSON(data []byte) error {
	var list []Kind
	err := json.Unmarshal(data, &list)
	*k = 0
	for _, kind := range list {
		*k = k.With(kind)
	}
	return err
}
