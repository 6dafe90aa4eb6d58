// Package install finds Java and the jars of a Kafka release, and client libraries.
package install

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"

	"kafkamc/internal/settings/release"
)

// Kafka is a release that this machine can run.
type Kafka struct {
	Version release.Version
	java    string
	// libs is the folder of its jars.
	libs string
	// archiveTo is set while JVMs are to save their classes.
	archiveTo string
}

// Options say where to look for Kafka.
type Options struct {
	// Home is an unpacked Kafka distribution. Without one, Maven fetches the release once.
	Home string
	// Notify, if set, is told of a download before it starts.
	Notify func(message string)
}

// Find returns the Kafka in options.Home, whatever its release, or else the release wanted.
func Find(ctx context.Context, wanted release.Version, options Options) (Kafka, error) {
	libs := filepath.Join(options.Home, "libs")
	version := lastPatch(wanted)
	var err error
	if options.Home != "" {
		if version, err = versionIn(libs); err != nil {
			return Kafka{}, fmt.Errorf("%s is not a Kafka distribution: %w", options.Home, err)
		}
	}
	java, err := findJava(ctx, version)
	if err != nil {
		return Kafka{}, err
	}
	if options.Home == "" {
		if libs, err = cachedJars(ctx, version, options.Notify); err != nil {
			return Kafka{}, err
		}
	}
	libs, err = filepath.Abs(libs)
	return Kafka{Version: version, java: java, libs: libs}, err
}

var brokerJar = regexp.MustCompile(`^kafka_2\.\d+-(\d+\.\d+\.\d+)\.jar$`)

func versionIn(libs string) (release.Version, error) {
	entries, err := os.ReadDir(libs)
	if err != nil {
		return release.Version{}, err
	}
	for _, entry := range entries {
		if match := brokerJar.FindStringSubmatch(entry.Name()); match != nil {
			return release.Parse(match[1])
		}
	}
	return release.Version{}, errors.New("it has no jar like libs/kafka_2.13-4.2.0.jar")
}

var javaVersion = regexp.MustCompile(`version "(\d+)`)

// findJava looks where Kafka's own scripts do: in JAVA_HOME, or else on the PATH.
func findJava(ctx context.Context, kafka release.Version) (string, error) {
	needed := 17
	if kafka.Before(release.V(4, 0, 0)) {
		needed = 11 // the first that runs a source file
	}
	name, place := "java", "on the PATH"
	if home := os.Getenv("JAVA_HOME"); home != "" {
		name, place = filepath.Join(home, "bin", "java"), "in JAVA_HOME ("+home+")"
	}
	java, err := exec.LookPath(name)
	if err != nil {
		return "", fmt.Errorf("there is no java %s; Kafka %s needs a JDK, %d or newer", place, kafka, needed)
	}
	banner, err := exec.CommandContext(ctx, java, "-version").CombinedOutput()
	if err != nil {
		return "", cmp.Or(ctx.Err(), fmt.Errorf("%s -version: %w", java, err))
	}
	if match := javaVersion.FindSubmatch(banner); match != nil {
		if major, err := strconv.Atoi(string(match[1])); err == nil && major < needed {
			return "", fmt.Errorf("%s is too old; Kafka %s needs a JDK, %d or newer", java, kafka, needed)
		}
	}
	return filepath.Abs(java)
}
