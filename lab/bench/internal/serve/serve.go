// Package serve runs a real server on loopback for the benchmarks.
package serve

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"strings"
)

// Process is a running `dbtprove serve`.
type Process struct {
	Address string
	command *exec.Cmd
	logEnd  chan struct{}
}

// Start returns once the server listens. It passes on what the server logs beyond routine.
func Start(binary string, flags ...string) (*Process, error) {
	command := exec.Command(binary, append([]string{"serve", "--listen", "127.0.0.1:0", "--log-format", "json", "--log-level", "info"}, flags...)...)
	stderr, err := command.StderrPipe()
	if err != nil {
		return nil, err
	}
	if err := command.Start(); err != nil {
		return nil, err
	}
	lines := bufio.NewScanner(stderr)
	var first struct{ Address string }
	if !lines.Scan() || json.Unmarshal(lines.Bytes(), &first) != nil {
		return nil, errors.Join(fmt.Errorf("the server did not start: %s", lines.Text()), command.Process.Kill())
	}
	p := &Process{command: command, Address: first.Address, logEnd: make(chan struct{})}
	go func() {
		defer close(p.logEnd)
		for lines.Scan() {
			if !strings.Contains(lines.Text(), `"level":"INFO"`) {
				log.Println("server:", lines.Text())
			}
		}
	}()
	return p, nil
}

// Stop returns an error unless the server was still running, and drains.
func (p *Process) Stop() error {
	err := p.command.Process.Signal(os.Interrupt)
	<-p.logEnd
	if err := errors.Join(err, p.command.Wait()); err != nil {
		return fmt.Errorf("the server: %w", err)
	}
	return nil
}

// State describes a server that has stopped.
func (p *Process) State() *os.ProcessState { return p.command.ProcessState }
