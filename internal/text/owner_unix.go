//go:build unix

package text

import (
	"io/fs"
	"os"
	"syscall"
)

// keepOwner gives file the owner and group of the one it replaces. Only root can give a file away,
// so others keep at least the group.
func keepOwner(file *os.File, old fs.FileInfo) {
	if stat, ok := old.Sys().(*syscall.Stat_t); ok && file.Chown(int(stat.Uid), int(stat.Gid)) != nil {
		_ = file.Chown(-1, int(stat.Gid))
	}
}
