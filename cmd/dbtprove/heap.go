package main

import (
	"math"
	"os"
	"runtime"
	"runtime/debug"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// delayFirstCollection lets the heap reach 64 MiB, in place of 4, before the garbage collector first
// runs. Most checks end before that, and would otherwise spend a third of their time in it.
func delayFirstCollection() {
	if os.Getenv("GOGC") == "" {
		usual := debug.SetGCPercent(1600)
		runtime.AddCleanup(new(*byte), func(percent int) {
			debug.SetGCPercent(percent)
			stayInContainer()
		}, usual)
	}
}

// stayInContainer has the collector work harder near a container's limit. Otherwise the heap grows
// to twice what is in use.
func stayInContainer() {
	if limit, err := memlimit.FromCgroup(); err == nil && debug.SetMemoryLimit(-1) == math.MaxInt64 {
		stayWithin(int64(limit))
	}
}

// stayWithin has the runtime aim at 85% of so many bytes, unless the user has given it a limit.
func stayWithin(memory int64) {
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(memory / 100 * 85)
	}
}
