package accounts

import (
	"path/filepath"
	"syscall"
	"testing"

	"github.com/shunt/shunt/signal"
)

// withFullDisk runs do while no file of this process can grow.
func withFullDisk(t *testing.T, do func()) {
	var usual syscall.Rlimit
	must(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual))
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Max: usual.Max}))
	defer func() { must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &usual)) }()
	do()
}

func TestNamesAreProtectedAfterARestartOnAFullDisk(t *testing.T) {
	path := filepath.Join(t.TempDir(), "accounts.db")
	copySample(t, path)
	var b, fresh *Service
	var whileFull error
	withFullDisk(t, func() {
		b, fresh = open(t, path), open(t, path+"-new")
		whileFull = reserve(t, b, 2, "Bob")
	})
	if whileFull == nil || !b.Loaded() || b.MayUse(signal.Key{2}, "Ada") {
		t.Errorf("the names are %v, and reserving gave %v", b.byKey, whileFull)
	}
	must(t, reserve(t, b, 2, "Bob"))
	must(t, reserve(t, fresh, 2, "Bob"))
}
