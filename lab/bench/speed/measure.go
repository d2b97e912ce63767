package main

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"
)

// cost is what some work took.
type cost struct {
	wall, cpu float64 // seconds
	peak      float64 // resident bytes, of the largest process
}

// run runs the program once for each project, and discards its reports.
func run(projects []string, args ...string) (total cost) {
	for _, dir := range projects {
		command := exec.Command(program, append(slices.Clone(args), "--manifest", filepath.Join(dir, "manifest.json"))...)
		command.Stderr = os.Stderr
		total.wall += seconds(func() {
			const hasFindings = 1
			if err := command.Run(); command.ProcessState.ExitCode() != hasFindings {
				check(err)
			}
		})
		spent := costOf(command.ProcessState)
		total.cpu, total.peak = total.cpu+spent.cpu, max(total.peak, spent.peak)
	}
	return total
}

func costOf(state *os.ProcessState) cost {
	return cost{cpu: (state.UserTime() + state.SystemTime()).Seconds(), peak: float64(state.SysUsage().(*syscall.Rusage).Maxrss << 10)}
}

// typical is the median of several runs.
func typical(projects []string, args ...string) cost {
	costs := make([]cost, *rounds)
	for i := range costs {
		costs[i] = run(projects, args...)
	}
	slices.SortFunc(costs, func(a, b cost) int { return cmp.Compare(a.cpu, b.cpu) })
	return costs[len(costs)/2]
}

func seconds(work func()) float64 {
	start := time.Now()
	work()
	return time.Since(start).Seconds()
}

// median times some work n times.
func median(n int, work func()) float64 {
	times := make([]float64, n)
	for i := range times {
		times[i] = seconds(work)
	}
	return middle(times)
}

func middle(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

func table(title string, columns ...string) {
	fmt.Printf("\n## %s\n\n", title)
	row(columns...)
	fmt.Println(strings.Repeat("|---", len(columns)) + "|")
}

func row(cells ...string) { fmt.Println("| " + strings.Join(cells, " | ") + " |") }

func duration(seconds float64) string {
	if seconds < 1 {
		return fmt.Sprintf("%.3g ms", seconds*1000)
	}
	return fmt.Sprintf("%.3g s", seconds)
}

func times(ratio float64) string   { return fmt.Sprintf("%.3gx", ratio) }
func percent(share float64) string { return fmt.Sprintf("%.3g%%", 100*share) }

// atLeast and atMost show a figure with its target.
func atLeast(target, got float64, format func(float64) string) string {
	return judged(format(got), "at least "+format(target), got >= target)
}

func atMost(target, got float64, format func(float64) string) string {
	return judged(format(got), "at most "+format(target), got <= target)
}

func judged(figure, target string, met bool) string {
	if met {
		return figure + " (" + target + ": met)"
	}
	return figure + " (" + target + ": **missed**)"
}
