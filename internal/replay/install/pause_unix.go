//go:build unix

package install

import "syscall"

// Pause sends SIGSTOP, or SIGCONT.
func (j *JVM) Pause(paused bool) error {
	if paused {
		return j.cmd.Process.Signal(syscall.SIGSTOP)
	}
	return j.cmd.Process.Signal(syscall.SIGCONT)
}
