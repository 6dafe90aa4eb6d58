package install

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"kafkamc/internal/settings/release"
)

// lastPatches are the releases that stand for their lines.
var lastPatches = []release.Version{
	release.V(3, 3, 2), release.V(3, 4, 1), release.V(3, 5, 2), release.V(3, 6, 2), release.V(3, 7, 2),
	release.V(3, 8, 1), release.V(3, 9, 2), release.V(4, 0, 2), release.V(4, 1, 2), release.V(4, 2, 2),
	release.V(4, 3, 2), release.V(4, 4, 0),
}

// lastPatch turns a line such as 3.9 into one release. A line not listed gives its first.
func lastPatch(v release.Version) release.Version {
	for _, patch := range lastPatches {
		if patch.Line() == v {
			return patch
		}
	}
	if first, err := release.Parse(v.String() + ".0"); err == nil {
		return first
	}
	return v
}

// Kafka's artifact brings no logging back end, and a broker's log is what explains a surprise.
const pom = `<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>kafkamc</groupId><artifactId>replay</artifactId><version>1</version>
  <dependencies>
    <dependency>
      <groupId>org.apache.kafka</groupId><artifactId>kafka_2.13</artifactId><version>%s</version>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId><artifactId>slf4j-simple</artifactId><version>1.7.36</version>
    </dependency>
  </dependencies>
</project>
`

const copyDependencies = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies"

// cachedJars returns the folder of a release's jars in the user's cache, filling it if need be.
func cachedJars(ctx context.Context, version release.Version, notify func(string)) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("no place to keep Kafka's jars: %w", err)
	}
	home := filepath.Join(cache, "kafkamc", "kafka-"+version.String())
	libs := filepath.Join(home, "libs")
	if _, err := versionIn(libs); err == nil {
		return libs, nil
	}
	maven, err := exec.LookPath("mvn")
	if err != nil {
		return "", fmt.Errorf("there is no mvn on the PATH to get Kafka %s with; "+
			"install Maven, or name a Kafka distribution with --kafka-home", version)
	}
	if notify != nil {
		notify(fmt.Sprintf("getting Kafka %s with Maven, to keep in %s", version, home))
	}
	if err := os.MkdirAll(home, 0o755); err != nil {
		return "", err
	}
	return libs, download(ctx, maven, version, libs)
}

// download creates libs whole or not at all, so that an interrupted run leaves no broken cache.
func download(ctx context.Context, maven string, version release.Version, libs string) error {
	scratch, err := os.MkdirTemp(filepath.Dir(libs), "download-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch) //nolint:errcheck // a leftover only takes space
	if err := os.WriteFile(filepath.Join(scratch, "pom.xml"), fmt.Appendf(nil, pom, version), 0o644); err != nil {
		return err
	}
	cmd := exec.CommandContext(ctx, maven, "--batch-mode", "--quiet", copyDependencies, "-DoutputDirectory=libs")
	cmd.Dir = scratch
	if output, err := cmd.CombinedOutput(); err != nil {
		return cmp.Or(ctx.Err(), fmt.Errorf("mvn could not get Kafka %s: %s", version, mavenError(string(output), err)))
	}
	err = os.Rename(filepath.Join(scratch, "libs"), libs)
	if _, missing := versionIn(libs); missing != nil { // if another mc won the race, its copy will do
		return cmp.Or(err, missing)
	}
	return nil
}

func mavenError(output string, exit error) string {
	for line := range strings.Lines(output) {
		if _, message, ok := strings.Cut(line, "[ERROR] "); ok {
			return strings.TrimSpace(message)
		}
	}
	return exit.Error()
}
