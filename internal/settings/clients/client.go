// Package clients knows the producer libraries: their defaults, the settings that they refuse,
// and how they behave.
package clients

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"kafkamc/internal/settings/release"
	"kafkamc/internal/text/names"
)

// Library is a producer library.
type Library uint8

// The libraries modelled.
const (
	Java Library = iota
	Librdkafka
	FranzGo
	Sarama
	// KafkaGo is kafka-go's Writer built as a struct literal.
	KafkaGo
	// KafkaGoNewWriter is the same Writer from NewWriter, which has other defaults.
	KafkaGoNewWriter
	KafkaPython
	KafkaJS
	AIOKafka
)

var libraryNames = []string{
	"java", "librdkafka", "franz-go", "sarama", "kafka-go", "kafka-go-newwriter", "kafka-python", "kafkajs", "aiokafka",
}

// Names lists the libraries and then the products, as --client spells them.
func Names() []string { return slices.Clone(allNames) }

var allNames = slices.Concat(libraryNames, slices.Sorted(maps.Keys(products)))

func (l Library) String() string { return libraryNames[l] }

// Client is a library at a release. The zero value is the current Java client.
type Client struct {
	Library Library
	// Product is the framework or program around the library, if any.
	Product string
	// Version is the library's, or zero for the current release.
	Version release.Version
}

// Parse reads NAME or NAME:RELEASE.
func Parse(text string) (Client, error) {
	name, version, versioned := strings.Cut(text, ":")
	i, err := names.Index("client", name, allNames)
	if err != nil {
		return Client{}, err
	}
	c := Client{Library: Library(i)}
	if p, ok := products[allNames[i]]; ok {
		c = Client{Library: p.library, Product: allNames[i]}
	}
	if !versioned {
		return c, nil
	}
	if c.Version, err = release.Parse(version); err != nil {
		return Client{}, err
	}
	if oldest := history(c.Library)[0].since; c.Version.Before(oldest) {
		return Client{}, fmt.Errorf("%s is modelled from release %s, not %s", c.Library, oldest.Line(), c.Version)
	}
	return c, nil
}

// Profile returns the client's defaults, rules and behaviour.
func (c Client) Profile() Profile {
	var p Profile
	for _, step := range history(c.Library) {
		if c.Version.IsZero() || !c.Version.Before(step.since) {
			step.apply(&p)
		}
	}
	if change := products[c.Product].defaults; change != nil {
		change(&p)
	}
	return p
}

func (c Client) String() string {
	name := cmp.Or(c.Product, c.Library.String())
	if c.Version.IsZero() {
		return name
	}
	return name + ":" + c.Version.String()
}

// Title reads as "Java client" or "librdkafka 2.3 client".
func (c Client) Title() string {
	name := strings.Replace(c.String(), ":", " ", 1)
	return strings.Replace(name, Java.String(), "Java", 1) + " client"
}

// Releases lists c at each release in which its library changed, or had a known bug fixed, oldest first.
func (c Client) Releases() []Client {
	var versions []release.Version
	for _, step := range history(c.Library) {
		versions = append(versions, step.since)
	}
	for _, bug := range bugs {
		if bug.Library == c.Library {
			versions = append(versions, bug.FixedIn)
		}
	}
	slices.SortFunc(versions, release.Version.Compare)
	var all []Client
	for _, c.Version = range slices.Compact(versions) {
		all = append(all, c)
	}
	return all
}

// MarshalText writes the client as --client takes it.
func (c Client) MarshalText() ([]byte, error) { return []byte(c.String()), nil }

// UnmarshalText reads NAME or NAME:RELEASE.
func (c *Client) UnmarshalText(text []byte) (err error) {
	*c, err = Parse(string(text))
	return err
}
