package main

import (
	"bufio"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"syscall"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/dbtprove/dbtprove/server/sidecar"
)

// serveInBackground runs the program until the test ends. It returns the address that it logged,
// and where its exit status will arrive.
func serveInBackground(t *testing.T, args ...string) (string, <-chan int) {
	t.Helper()
	log, stderr := io.Pipe()
	exited := make(chan int, 1)
	go func() {
		defer stderr.Close()
		exited <- run(t.Context(), args, io.Discard, stderr)
	}()
	line, _ := bufio.NewReader(log).ReadBytes('\n')
	go func() { _, _ = io.Copy(io.Discard, log) }()
	var listening struct{ Address string }
	if err := json.Unmarshal(line, &listening); err != nil {
		t.Fatalf("%v: %s", err, line)
	}
	return listening.Address, exited
}

func TestCheckThroughAServer(t *testing.T) {
	tokenFile := filepath.Join(folderOf(t, map[string]string{"token": "\ufeffsecret\r\n"}), "token")
	local := invoke(t, "check", exampleShop, "--explain", "--advice").want(0)
	// Only a local check can read the files, and find a test's line in them.
	withoutYAMLLines := regexp.MustCompile(`\.yml(:\d+)+`).ReplaceAllString(local.stdout, ".yml")
	for _, listen := range []string{"127.0.0.1:0", "unix:" + filepath.Join(t.TempDir(), "s")} {
		t.Setenv("DBTPROVE_LISTEN", listen)
		t.Setenv("DBTPROVE_TOKEN", "")
		address, _ := serveInBackground(t, "serve", "--token-file", tokenFile)
		invoke(t, "check", exampleShop, "--server", address).want(2, "needs its token")
		t.Setenv("DBTPROVE_TOKEN", "secret")
		if remote := invoke(t, "check", exampleShop, "--explain", "--advice", "--server", address).want(0); remote.stdout != withoutYAMLLines {
			t.Errorf("%s gives another report:\n%s", address, remote.stdout)
		}
	}
}

func TestSigtermStopsTheServer(t *testing.T) {
	address, exited := serveInBackground(t, "serve", "--listen", "unix:"+filepath.Join(t.TempDir(), "s"))
	invoke(t, "health", "--server", address).want(0)
	self, err := os.FindProcess(os.Getpid())
	if err == nil {
		err = self.Signal(syscall.SIGTERM)
	}
	if err != nil {
		t.Fatal(err)
	}
	if status := <-exited; status != 0 {
		t.Errorf("exit status %d", status)
	}
	invoke(t, "health", "--server", address).want(1)
	invoke(t, "check", exampleShop, "--server", address).want(2, "dial unix")
}

func TestKubernetesExampleRunsAsWritten(t *testing.T) {
	type container struct {
		Args  []string
		Env   []struct{ Name, Value string }
		Probe struct{ Exec struct{ Command []string } } `yaml:"livenessProbe"`
	}
	var deployment struct {
		Spec struct {
			Template struct {
				Spec struct {
					Sidecars   []container `yaml:"initContainers"`
					Containers []container
				}
			}
		}
	}
	if err := yaml.Unmarshal([]byte(contentOf(t, "../../deploy/sidecar.yaml")), &deployment); err != nil {
		t.Fatal(err)
	}
	pod := deployment.Spec.Template.Spec
	variable := pod.Containers[0].Env[0]
	if variable.Value != sidecar.DefaultAddress {
		t.Errorf("the worker calls %s", variable.Value)
	}
	t.Setenv("DBTPROVE_LISTEN", "127.0.0.1:0") // the default port may be taken here
	address, _ := serveInBackground(t, pod.Sidecars[0].Args...)
	t.Setenv(variable.Name, address)
	invoke(t, pod.Sidecars[0].Probe.Exec.Command[1:]...).want(0)
}
