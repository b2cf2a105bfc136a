package main

import (
	"fmt"
	"io"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/windows"
)

const (
	// maxHidden is the bytes of the latest output that are kept while no console shows.
	maxHidden = 8 << 10
	// readingTime is how long a console stays after the program has ended, unless Enter is pressed.
	readingTime = 30 * time.Second
)

var kernel32 = windows.NewLazySystemDLL("kernel32.dll")

// withConsole runs the program so that its output can be read. Ebitengine closes
// the console of a program that was started by a double click or a shortcut. It
// is opened again if the program has no window, or fails. leave is called on
// Ctrl+C in that console, or when it is closed.
func withConsole(leave func(), run func(stdout, stderr io.Writer) int) int {
	var startup windows.StartupInfo
	window, _, _ := kernel32.NewProc("GetConsoleWindow").Call()
	if window != 0 || windows.GetStartupInfo(&startup) != nil || startup.Flags&windows.STARTF_USESTDHANDLES != 0 ||
		redirected(windows.Stdout) || redirected(windows.Stderr) {
		return run(os.Stdout, os.Stderr) // A terminal, a file or another program takes the output.
	}
	c := &console{leave: leave}
	status := run(c, c)
	if status != 0 {
		c.show()
	}
	c.waitForReader()
	return status
}

// redirected reports whether output goes to a file or a pipe. A batch file's > passes
// those on with no flag, and may run with no console window.
func redirected(output windows.Handle) bool {
	kind, _ := windows.GetFileType(output) // A closed handle's is unknown.
	return kind == windows.FILE_TYPE_DISK || kind == windows.FILE_TYPE_PIPE
}

// A console holds output back until it is shown.
type console struct {
	leave       func()
	interrupted atomic.Bool

	mu     sync.Mutex
	hidden []byte
	out    *os.File // nil until shown
}

func (c *console) Write(data []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.out != nil {
		return c.out.Write(data)
	}
	c.hidden = append(c.hidden, data...)
	c.hidden = c.hidden[max(len(c.hidden)-maxHidden, 0):]
	return len(data), nil
}

func (c *console) show() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.out != nil {
		return
	}
	// This fails if the program has a console with no window, which CONOUT$ then opens.
	made, _, _ := kernel32.NewProc("AllocConsole").Call()
	if c.out, _ = os.OpenFile("CONOUT$", os.O_RDWR, 0); c.out == nil || made == 0 {
		c.interrupted.Store(true) // Nobody is there to read it.
		return
	}
	_, _ = c.out.Write(c.hidden) // There is nowhere to report a failure.
	// A new console has lost the handler through which Go hears of Ctrl+C.
	_, _, _ = kernel32.NewProc("SetConsoleCtrlHandler").Call(windows.NewCallback(c.interrupt), 1)
}

// interrupt leaves the room. Returning lets Windows end the program, so it first
// waits the five seconds that Windows allows for leaving.
func (c *console) interrupt(uint32) uintptr {
	c.interrupted.Store(true)
	c.leave()
	time.Sleep(5 * time.Second)
	return 0
}

func (c *console) waitForReader() {
	if c.out == nil || c.interrupted.Load() {
		return
	}
	fmt.Fprintln(c, "Press Enter to close this window.")
	entered := make(chan struct{})
	go func() {
		defer close(entered)
		if in, err := os.Open("CONIN$"); err == nil {
			_, _ = in.Read(make([]byte, 1))
		}
	}()
	select {
	case <-entered:
	case <-time.After(readingTime):
	}
}
