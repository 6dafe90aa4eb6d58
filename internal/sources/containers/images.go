package containers

import (
	"fmt"
	"regexp"
	"strconv"

	"kafkamc/internal/settings/release"
)

// An image is what a container image's name tells. Its fields are empty where it tells nothing.
type image struct {
	// prefix leads the variables that become broker settings.
	prefix  string
	release string
}

const tagNumbers = `(\d+)\.(\d+)(\.\d+)?`

var images = []struct {
	pattern *regexp.Regexp
	prefix  string
	// release reads the tag's numbers.
	release func(major, minor int, patch string) string
}{
	{imagePattern(`apache/kafka(?:-native)?`, tagNumbers), plainPrefix, kafkaRelease},
	{imagePattern(`bitnami(?:legacy)?/kafka`, tagNumbers), bitnamiPrefix, kafkaRelease},
	{imagePattern(`wurstmeister/kafka`, `2\.1\d-`+tagNumbers), plainPrefix, kafkaRelease},
	{imagePattern(`(?:cp-kafka|cp-server|cp-enterprise-kafka|confluent-local)`, tagNumbers), plainPrefix, func(major, minor int, _ string) string { return release.InConfluent(major, minor) }},
}

func imagePattern(repository, tag string) *regexp.Regexp {
	return regexp.MustCompile(`(?:^|/)` + repository + `(?:$|@|:(?:` + tag + `)?)`)
}

func parseImage(name string) image {
	for _, known := range images {
		parts := known.pattern.FindStringSubmatch(name)
		if parts == nil {
			continue
		}
		found := image{prefix: known.prefix}
		major, majorErr := strconv.Atoi(parts[1])
		minor, minorErr := strconv.Atoi(parts[2])
		if majorErr == nil && minorErr == nil {
			found.release = known.release(major, minor, parts[3])
		}
		return found
	}
	return image{}
}

func kafkaRelease(major, minor int, patch string) string {
	return fmt.Sprintf("%d.%d%s", major, minor, patch)
}
