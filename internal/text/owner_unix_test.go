//go:build unix

package text

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestRewrittenFileKeepsItsOwner(t *testing.T) {
	const other = 4242
	path := filepath.Join(t.TempDir(), "spec.yaml")
	if err := os.WriteFile(path, []byte("old"), 0o600); err != nil {
		t.Fatal(err)
	}
	if os.Chown(path, other, other) != nil {
		t.Skip("only root can give a file away")
	}
	if err := write(path, "new"); err != nil {
		t.Fatal(err)
	}
	var stat syscall.Stat_t
	if err := syscall.Stat(path, &stat); err != nil || stat.Uid != other || stat.Gid != other {
		t.Errorf("the owner is %d:%d, %v", stat.Uid, stat.Gid, err)
	}
}
