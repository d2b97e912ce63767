package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

var trustingCheck = []string{"check", "--format", "json", "--trust-upstream-tests"}

// scale shows how a check grows from 1,000 models to 10,000.
func scale() {
	size := float64(must(os.Stat(large + "/manifest.json")).Size())
	table(fmt.Sprintf("10,000 models and 40,000 tests, in a manifest of %.0f MB", size/1e6), "Work", "Cost", "Ratio")
	few, many := typical([]string{small}, trustingCheck...), typical([]string{large}, trustingCheck...)
	row("CPU time, to that of 1,000 models", duration(many.cpu), atMost(12, many.cpu/few.cpu, times))
	row("peak memory, to the manifest", fmt.Sprintf("%.0f MB", many.peak/1e6), atMost(5, many.peak/size, times))
	withOther(func() {
		other := typical([]string{large}, trustingCheck...)
		row("the check by "+*against, fmt.Sprintf("%s, %.0f MB", duration(other.cpu), other.peak/1e6), times(other.cpu/many.cpu))
	})
	for _, flag := range []string{"--advice", "--format=html"} {
		more := typical([]string{large}, append(slices.Clip(trustingCheck), flag)...)
		row("`"+flag+"`, to the plain check", fmt.Sprintf("%s, %.0f MB", duration(more.cpu), more.peak/1e6), atMost(2.5, more.cpu/many.cpu, times))
	}
}

// shapes shows how a check grows with ten times the size of each worst shape.
func shapes() {
	table("Worst shapes, in CPU time less that of an empty project", "Shape", "A tenth", "Whole", "Ratio", "Whole, `--brief`", "Ratio, `--brief`")
	took := func(dir string, flags ...string) float64 {
		args := slices.Concat(trustingCheck, flags)
		if first := run([]string{dir}, args...).cpu; first > 1 {
			return first
		}
		costs := make([]float64, 5**rounds)
		for i := range costs {
			costs[i] = run([]string{dir}, args...).cpu
		}
		return middle(costs)
	}
	empty := took(generated + "/empty")
	for _, dir := range must(filepath.Glob(generated + "/shapes/*")) {
		tenth, whole := took(dir+"/tenth")-empty, took(dir+"/full")-empty
		briefTenth, brief := took(dir+"/tenth", "--brief")-empty, took(dir+"/full", "--brief")-empty
		row(filepath.Base(dir), duration(tenth), duration(whole), times(whole/tenth), duration(brief), times(brief/briefTenth))
	}
}

// commands times the other things that people ask for, once each.
func commands() {
	table("Other commands, in CPU time, with upstream tests trusted", "Command", "The real projects", "1,000 models", "10,000 models")
	for _, command := range []string{
		"check", "check --explain", "check --advice", "check --plan", "check --format sarif", "check --format github", "check --format markdown",
		"check --format html", "check --select config.materialized:incremental+", "suggest",
	} {
		args := strings.Fields(command)
		if args[0] == "check" {
			args = append(args, "--trust-upstream-tests")
		}
		took := func(projects ...string) string { return duration(run(projects, args...).cpu) }
		row("`"+command+"`", took(realProjects()...), took(small), took(large))
	}
}
