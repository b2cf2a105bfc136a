package natlab

import (
	"fmt"
	"os"
	"runtime"

	"golang.org/x/sys/unix"
)

// Inside runs f on a home's machine. Sockets that f opens, on the goroutine it
// is called on, stay there.
func (l *Lab) Inside(home string, f func() error) error {
	namespace, err := os.Open("/run/netns/" + l.prefix + "." + home)
	if err != nil {
		return err
	}
	defer namespace.Close()
	result := make(chan error)
	go func() {
		// Never unlocked, so the thread ends with the goroutine and serves no other.
		runtime.LockOSThread()
		if err := unix.Setns(int(namespace.Fd()), unix.CLONE_NEWNET); err != nil {
			result <- fmt.Errorf("entering %s: %w", home, err)
			return
		}
		result <- f()
	}()
	return <-result
}
