package relayload

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/prometheus/procfs"

	"github.com/shunt/shunt/peer/doctor/turnclient"
)

const (
	secret  = "relay benchmark"
	timeout = 20 * time.Second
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
	for deadline := time.Now().Add(timeout); ; time.Sleep(20 * time.Millisecond) {
		if err = s.ping(); err == nil {
			return s, nil
		} else if time.Now().After(deadline) {
			s.stop()
			return nil, fmt.Errorf("%s did not start: %w", s.cmd.Path, err)
		}
	}
}

func (s *server) ping() error {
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
	threads, err := procfs.AllThreads(s.cmd.Process.Pid)
	var total time.Duration
	for _, thread := range threads {
		stat, _ := thread.Schedstat() // a thread that has just ended counts nothing
		total += time.Duration(stat.RunningNanoseconds)
	}
	if total == 0 {
		return 0, errors.Join(errors.New("the server has ended, or this kernel keeps no schedstat"), err)
	}
	return total, nil
}

// status has the process's use of memory, in bytes.
func (s *server) status() (procfs.ProcStatus, error) {
	process, err := procfs.NewProc(s.cmd.Process.Pid)
	if err != nil {
		return procfs.ProcStatus{}, err
	}
	return process.NewStatus()
}
