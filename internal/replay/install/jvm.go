package install

import (
	"os/exec"
	"path/filepath"
	"slices"
)

// Several JVMs start at once and live for a minute, so start-up time is all that counts.
var jvmFlags = []string{
	"-Xms96m", "-Xmx384m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData",
	"-XX:+IgnoreUnrecognizedVMOptions", "-Xlog:cds*=off", "-Djava.net.preferIPv4Stack=true",
	"-Dorg.slf4j.simpleLogger.showDateTime=true", "-Dorg.slf4j.simpleLogger.dateTimeFormat=HH:mm:ss.SSS",
	"-Dorg.slf4j.simpleLogger.showShortLogName=true", "-Dlog4j2.level=INFO",
}

// Command prepares a JVM with Kafka's jars on its class path.
func (k Kafka) Command(args ...string) *exec.Cmd {
	return exec.Command(k.java, slices.Concat(jvmFlags, []string{k.archiveFlag(), "-cp", filepath.Join(k.libs, "*")}, args)...)
}
