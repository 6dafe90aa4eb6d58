package install

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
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

// JVM is a started Command.
type JVM struct {
	cmd    *exec.Cmd
	log    string
	exited chan struct{}
}

// Start runs cmd, and appends to the file log whatever output cmd does not send elsewhere.
func Start(cmd *exec.Cmd, log string) (*JVM, error) {
	file, err := os.OpenFile(log, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o644)
	if err != nil {
		return nil, err
	}
	defer file.Close() //nolint:errcheck // only the child writes to it
	cmd.Stderr = file
	if cmd.Stdout == nil {
		cmd.Stdout = file
	}
	cmd.SysProcAttr = diesWithParent()
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	jvm := &JVM{cmd: cmd, log: log, exited: make(chan struct{})}
	go func() {
		defer close(jvm.exited)
		_ = cmd.Wait() // Err reads the outcome from ProcessState
	}()
	return jvm, nil
}

// Exited is closed once the process is gone.
func (j *JVM) Exited() <-chan struct{} { return j.exited }

// Running reports whether the process is still there.
func (j *JVM) Running() bool {
	select {
	case <-j.exited:
		return false
	default:
		return true
	}
}

// Kill sends SIGKILL and waits for the process to go.
func (j *JVM) Kill() {
	_ = j.cmd.Process.Kill() // it fails only if the process is gone already
	<-j.exited
}

// Terminate sends SIGTERM.
func (j *JVM) Terminate() error { return j.cmd.Process.Signal(syscall.SIGTERM) }

// Err explains a process that has failed, from the end of its log.
func (j *JVM) Err() error {
	if j.Running() || j.cmd.ProcessState.Success() {
		return nil
	}
	log, err := os.ReadFile(j.log)
	if err != nil {
		return err
	}
	return fmt.Errorf("%s: %s", j.cmd.ProcessState, lastComplaint(string(log)))
}

// lastComplaint is the last line that names an exception, or else the last line.
func lastComplaint(log string) string {
	lines := strings.Split(strings.TrimSpace(log), "\n")
	for _, line := range slices.Backward(lines) {
		if !strings.HasPrefix(line, "\t") && strings.Contains(line, "Exception") {
			return strings.TrimSpace(line)
		}
	}
	return strings.TrimSpace(lines[len(lines)-1])
}
