package relayload

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/shunt/shunt/peer/doctor/turnclient"
)

const (
	secret   = "relay benchmark"
	patience = 20 * time.Second
)

// server is a process under test, which answers TURN and, if it is ours, HTTP on one port.
type server struct {
	cmd  *exec.Cmd
	addr string
	dir  string
}

func startShunt(program string) (*server, error) {
	return startServer(func(port, dir string) *exec.Cmd {
		addr := "127.0.0.1:" + port
		return exec.Command(program, "--listen", addr, "--turn-listen", addr, "--data", dir,
			"--turn-secret", secret, "--allow-peers", "127.0.0.1", "--max-per-ip", "0")
	})
}

// startCoturn leaves coturn's threads and buffers at its defaults, and turns off what the load does not use.
func startCoturn() (*server, error) {
	return startServer(func(port, dir string) *exec.Cmd {
		return exec.Command("turnserver", "-n", "--listening-ip", "127.0.0.1", "--relay-ip", "127.0.0.1", "--listening-port", port,
			"--use-auth-secret", "--static-auth-secret", secret, "--realm", "bench", "--allow-loopback-peers",
			"--no-cli", "--no-tls", "--no-dtls", "--no-stdout-log", "--log-file", filepath.Join(dir, "log"),
			"--pidfile", filepath.Join(dir, "pid"), "--db", filepath.Join(dir, "db"))
	})
}

func startServer(command func(port, dir string) *exec.Cmd) (*server, error) {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	s := &server{addr: l.Addr().String()}
	_ = l.Close()
	if s.dir, err = os.MkdirTemp("", "relayload"); err != nil {
		return nil, err
	}
	s.cmd = command(strings.TrimPrefix(s.addr, "127.0.0.1:"), s.dir)
	s.cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	if err := s.cmd.Start(); err != nil {
		return nil, errors.Join(err, os.RemoveAll(s.dir))
	}
	for deadline := time.Now().Add(patience); ; time.Sleep(20 * time.Millisecond) {
		if err = s.answers(); err == nil {
			return s, nil
		} else if time.Now().After(deadline) {
			s.stop()
			return nil, fmt.Errorf("%s did not start: %w", s.cmd.Path, err)
		}
	}
}

func (s *server) answers() error {
	conn, err := net.Dial("tcp", s.addr)
	if err != nil {
		return err
	}
	defer conn.Close()
	_, err = (&turnclient.Client{Conn: conn, Stream: true, Patience: time.Second}).Mapped()
	return err
}

func (s *server) stop() {
	_ = s.cmd.Process.Kill()
	_ = s.cmd.Wait() // it reports the kill
	_ = os.RemoveAll(s.dir)
}

// cpu is the time that all of the process's threads have run, as the scheduler counts it.
func (s *server) cpu() (time.Duration, error) {
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", s.cmd.Process.Pid)) // the pattern is valid
	var total time.Duration
	for _, thread := range threads {
		var ran time.Duration
		if text, err := os.ReadFile(thread); err == nil {
			_, _ = fmt.Sscan(string(text), &ran) // a thread that has just ended counts nothing
		}
		total += ran
	}
	if total == 0 {
		return 0, errors.New("the server has ended, or this kernel keeps no schedstat")
	}
	return total, nil
}

// memory reads a size from the process's status, such as VmRSS, in megabytes.
func (s *server) memory(field string) (float64, error) {
	text, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.cmd.Process.Pid))
	if err != nil {
		return 0, err
	}
	_, rest, _ := strings.Cut(string(text), field+":")
	number, _, _ := strings.Cut(rest, "kB")
	kibibytes, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	return kibibytes * 1024 / 1e6, err
}
