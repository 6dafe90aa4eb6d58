package release

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
)

// Version is a release number such as 3.9 or 4.0.1. Without a patch number it stands for the
// last patch release of its line.
type Version struct{ major, minor, patch uint16 }

const lastPatch = math.MaxUint16

var versionPattern = regexp.MustCompile(`^[vV]?(\d{1,3})\.(\d{1,3})(?:\.(\d{1,3}))?$`)

// V is the release major.minor.patch.
func V(major, minor, patch uint16) Version { return Version{major, minor, patch} }

// Line is the last patch release of major.minor.
func Line(major, minor uint16) Version { return Version{major, minor, lastPatch} }

// Parse reads X.Y or X.Y.Z.
func Parse(text string) (Version, error) {
	parts := versionPattern.FindStringSubmatch(strings.TrimSpace(text))
	if parts == nil {
		return Version{}, fmt.Errorf("a release is written like 3.9 or 4.0.1, not %q", text)
	}
	numbers := [3]uint16{2: lastPatch}
	for i, part := range parts[1:] {
		if n, err := strconv.ParseUint(part, 10, 16); err == nil {
			numbers[i] = uint16(n)
		}
	}
	return Version{numbers[0], numbers[1], numbers[2]}, nil
}

// Line drops the patch number.
func (v Version) Line() Version { return Line(v.major, v.minor) }

// HasPatch reports whether v names one patch release.
func (v Version) HasPatch() bool { return v.patch != lastPatch }

// IsZero reports whether v names no release.
func (v Version) IsZero() bool { return v == Version{} }

// Before reports whether v is older than other.
func (v Version) Before(other Version) bool { return v.Compare(other) < 0 }

// Compare orders releases, oldest first.
func (v Version) Compare(other Version) int {
	return cmp.Or(cmp.Compare(v.major, other.major), cmp.Compare(v.minor, other.minor), cmp.Compare(v.patch, other.patch))
}

func (v Version) String() string {
	if v.HasPatch() {
		return fmt.Sprintf("%d.%d.%d", v.major, v.minor, v.patch)
	}
	return fmt.Sprintf("%d.%d", v.major, v.minor)
}

// MarshalText writes the release number.
func (v Version) MarshalText() ([]byte, error) { return []byte(v.String()), nil }

// UnmarshalText reads a release number.
func (v *Version) UnmarshalText(text []byte) (err error) {
	*v, err = Parse(string(text))
	return err
}
