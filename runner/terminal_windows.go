package runner

import "os"

// sentByTerminal is always true, since Windows sends a console's events to all its processes.
func sentByTerminal(os.Signal) bool { return true }
