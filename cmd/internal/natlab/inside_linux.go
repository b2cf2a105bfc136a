package natlab

import (
	"errors"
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
		// A thread that cannot return stays locked, and so ends with the goroutine.
		runtime.LockOSThread()
		outside, err := os.Open("/proc/thread-self/ns/net")
		if err != nil {
			result <- err
			return
		}
		defer outside.Close()
		if err := unix.Setns(int(namespace.Fd()), unix.CLONE_NEWNET); err != nil {
			result <- fmt.Errorf("entering %s: %w", home, err)
			return
		}
		failure := f()
		// Down ends every process found inside, and this may be the main thread.
		if err = unix.Setns(int(outside.Fd()), unix.CLONE_NEWNET); err == nil {
			runtime.UnlockOSThread()
		}
		result <- errors.Join(failure, err)
	}()
	return <-result
}
