//go:build !unix

package install

import "errors"

// Pause needs signals that this system does not have.
func (*Process) Pause(bool) error { return errors.ErrUnsupported }
