// Command speed measures dbtprove against its targets and its peers, and prints Markdown tables.
// Run it from the root of the repository, on a quiet Linux machine:
//
//	go -C lab run ./bench/speed -corpus FOLDER
//
// The folder holds a folder for each project, with its manifest.json. The command builds the
// program, installs the peers from PyPI and writes the generated projects, all under .cache/.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

var (
	corpus  = flag.String("corpus", "../shared/corpus", "the `folder` of real projects")
	rounds  = flag.Int("rounds", 3, "how often to run what has a target; the median counts")
	only    = flag.String("only", "peers,scale,service,memory,shapes,commands", "the `parts` to run")
	against = flag.String("against", "", "another dbtprove `program` to measure beside this one")
	reuse   = flag.Bool("reuse", false, "use the program, peers and projects of the last run")
)

const (
	generated = ".cache/bench/projects"
	small     = generated + "/warehouse/1000"
	large     = generated + "/warehouse/10000"
	changed   = generated + "/warehouse/changed"
)

// program is the one that is measured.
var program = ".cache/bench/dbtprove"

// withOther measures with the program of -against, if there is one.
func withOther(measure func()) {
	if *against != "" {
		defer func(own string) { program = own }(program)
		program = *against
		measure()
	}
}

func main() {
	flag.Parse()
	log.SetFlags(0)
	check(os.Chdir("..")) // from lab/ to the root, where all paths start
	if !*reuse {
		prepare("scripts/build", program)
		prepare("scripts/install-tools", "peers")
		prepare("go", "-C", "lab", "run", "./bench/synthetic", "../"+generated)
	}
	fmt.Printf("%s on %s/%s, %d processors\n", runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	for _, part := range []struct {
		name string
		run  func()
	}{{"peers", peers}, {"scale", scale}, {"service", service}, {"memory", memory}, {"shapes", shapes}, {"commands", commands}} {
		if slices.Contains(strings.Split(*only, ","), part.name) {
			part.run()
		}
	}
}

func prepare(name string, args ...string) {
	log.Println(name, strings.Join(args, " "))
	command := exec.Command(name, args...)
	command.Stdout, command.Stderr = os.Stderr, os.Stderr
	check(command.Run())
}

// realProjects lists the folders of the corpus.
func realProjects() (dirs []string) {
	for _, manifest := range must(filepath.Glob(filepath.Join(*corpus, "*", "manifest.json"))) {
		dirs = append(dirs, filepath.Dir(manifest))
	}
	if len(dirs) == 0 {
		log.Fatalf("no folder in %s holds a manifest.json; give -corpus", *corpus)
	}
	return dirs
}

// check panics, so that a deferred call still stops the server.
func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
