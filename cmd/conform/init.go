package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/conform/conform/launcher"
	"github.com/conform/conform/reports"
)

func initCommand() *cobra.Command {
	var language string
	cmd := &cobra.Command{
		Use:     "init --lang go|js|python [DIR]",
		Short:   "Write a small working Telegram adapter to start from",
		Long:    "Write a small working Telegram adapter and its manifest into DIR, by default the current folder.\nIf one of its files exists, none is written.",
		Example: "  conform init --lang python my-adapter",
		Args:    arguments(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if language == "" {
				return errors.New("name a language: --lang go, --lang js or --lang python")
			}
			dir := "."
			if len(args) > 0 && args[0] != "" {
				dir = args[0]
			}
			written, err := launcher.Scaffold(strings.ToLower(language), dir)
			if err != nil {
				return err
			}
			text := fmt.Sprintf("Wrote\n  %s\nCertify it: %s", strings.Join(written, "\n  "), shellLine("conform", "run", dir))
			_, err = fmt.Fprintln(cmd.OutOrStdout(), reports.Printable(text))
			return err
		},
	}
	cmd.Flags().StringVar(&language, "lang", "", "the `language` to write it in: go, js or python")
	return cmd
}
