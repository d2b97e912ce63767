//go:build unix

package runner

import (
	"os"

	"golang.org/x/sys/unix"
)

// sentByTerminal reports whether a signal is one that the keyboard sends to this process and dbt alike.
func sentByTerminal(s os.Signal) bool {
	if s != unix.SIGINT && s != unix.SIGQUIT {
		return false
	}
	terminal, err := os.Open("/dev/tty")
	if err != nil {
		return false
	}
	defer terminal.Close()
	foreground, err := unix.IoctlGetInt(int(terminal.Fd()), unix.TIOCGPGRP)
	own, _ := unix.Getpgid(0) // cannot fail for this process
	return err == nil && foreground == own
}
