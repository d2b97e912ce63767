package main

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/dbtprove/dbtprove/runner"
)

// newChannelCommand is the private server that the dbt module starts under a plain `dbt build`.
func newChannelCommand() *cobra.Command {
	f := &skipFlags{}
	cmd := &cobra.Command{
		Use: "channel [PROJECT]", Short: "Answer the dbt module until the standard input ends", Hidden: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			dir, err := projectDir(cmd, args)
			if err != nil {
				return err
			}
			settings, err := f.settings(dir)
			if err != nil {
				return err
			}
			channel, err := runner.OpenChannel(settings)
			if err != nil {
				return err
			}
			defer channel.Close()
			fmt.Fprintln(cmd.OutOrStdout(), channel.Address, channel.Token)
			_, err = io.Copy(io.Discard, cmd.InOrStdin())
			return err
		},
	}
	f.register(cmd)
	return cmd
}
