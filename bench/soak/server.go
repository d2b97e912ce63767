package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"
)

// maxArtifactSize is the server's limit: above any real project here, and cheap to pass.
const maxArtifactSize = 32 << 20

const sampleInterval = 250 * time.Millisecond

// process is the server under test.
type process struct {
	command *exec.Cmd
	address string
	logEnd  chan struct{}
}

func startServer(binary string, memory int64) (*process, error) {
	command := exec.Command(binary, "serve", "--listen", "127.0.0.1:0", "--log-format", "json", "--log-level", "info",
		"--memory", fmt.Sprint(memory), "--max-artifact-size", fmt.Sprint(maxArtifactSize))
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
	p := &process{command: command, address: first.Address, logEnd: make(chan struct{})}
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

// idle is the most that a server with no callers may show.
var idle = map[string]float64{"dbtprove_requests_in_flight": 0, "dbtprove_request_bytes": 0, "go_goroutines": 20}

// settle returns an error unless the server soon goes idle.
func (p *process) settle() error {
	deadline := time.Now().Add(patience)
	for name, most := range idle {
		for {
			value, err := p.metric(name)
			if err != nil {
				return err
			}
			if value <= most {
				break
			}
			if time.Now().After(deadline) {
				return fmt.Errorf("%s stays at %g once the clients have left", name, value)
			}
			time.Sleep(sampleInterval)
		}
	}
	return nil
}

// stop returns an error unless the server was still running, and drains.
func (p *process) stop() error {
	err := p.command.Process.Signal(os.Interrupt)
	<-p.logEnd
	if err := errors.Join(err, p.command.Wait()); err != nil {
		return fmt.Errorf("the server: %w", err)
	}
	return nil
}

func (p *process) sampleMemory(ctx context.Context) (resident []float64) {
	for {
		select {
		case <-ctx.Done():
			return resident
		case <-time.After(sampleInterval):
		}
		if sample, err := p.metric("process_resident_memory_bytes"); err == nil {
			resident = append(resident, sample)
		}
	}
}

func (p *process) metric(name string) (float64, error) {
	response, err := (&http.Client{Timeout: patience}).Get("http://" + p.address + "/metrics")
	if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	page, err := io.ReadAll(response.Body)
	if err != nil {
		return 0, err
	}
	for line := range strings.Lines(string(page)) {
		if value, ok := strings.CutPrefix(line, name+" "); ok {
			return strconv.ParseFloat(strings.TrimSpace(value), 64)
		}
	}
	return 0, fmt.Errorf("the server has no metric %s", name)
}
