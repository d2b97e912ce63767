package main

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"github.com/dbtprove/dbtprove/server/sidecar"
)

const healthTimeout = 5 * time.Second

func newHealthCommand() *cobra.Command {
	f := &connectionFlags{address: sidecar.DefaultAddress}
	cmd := &cobra.Command{
		Use:   "health",
		Short: "Exit with 0 if a server answers",
		Long:  "Health probes a server from beside it, where a probe from outside could not reach loopback or a socket.",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			client, err := f.dial()
			if err != nil {
				return err
			}
			defer client.Close()
			ctx, cancel := context.WithTimeout(cmd.Context(), healthTimeout)
			defer cancel()
			if err := client.Health(ctx); err != nil {
				cmd.PrintErrln("dbtprove:", err)
				return exitStatus(1) // Docker reserves 2
			}
			return nil
		},
	}
	f.register(cmd)
	return cmd
}
