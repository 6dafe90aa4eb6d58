//go:build unix

package install

import "syscall"

// Pause sends SIGSTOP, or SIGCONT.
func (p *Process) Pause(paused bool) error {
	if paused {
		return p.cmd.Process.Signal(syscall.SIGSTOP)
	}
	return p.cmd.Process.Signal(syscall.SIGCONT)
}
