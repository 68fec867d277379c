package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/fakeplatforms/registry"
)

// served is what a client needs to use one fake.
type served struct {
	Platform   string            `json:"platform"`
	Connection map[string]string `json:"connection"`
	Targets    map[string]string `json:"targets"`
}

func serveCommand() *cobra.Command {
	var (
		platforms []string
		port      int
		asJSON    bool
	)
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Run the simulated platforms alone, on loopback, until interrupted",
		Args:  arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			dialects, err := chooseDialects(platforms)
			if err != nil {
				return err
			}
			if port != 0 && len(dialects) > 1 {
				return errors.New("--port needs one --platform, since each platform has a port of its own")
			}
			for _, dialect := range dialects {
				server, err := fake.Listen(dialect, port)
				if err != nil {
					return err
				}
				defer server.Close()
				if err := populate(server, dialect).print(cmd.OutOrStdout(), asJSON); err != nil {
					return err
				}
			}
			fmt.Fprintln(cmd.ErrOrStderr(), "Serving. Press Ctrl-C to stop.")
			<-cmd.Context().Done()
			return nil
		},
	}
	cmd.Flags().StringSliceVar(&platforms, "platform", nil, "serve only this `platform` (repeatable)")
	cmd.Flags().IntVar(&port, "port", 0, "the `port` to listen on, in place of a free one")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one line of JSON for each platform")
	return cmd
}

func chooseDialects(names []string) (dialects []fake.Dialect, err error) {
	if len(names) == 0 {
		return registry.All(), nil
	}
	for _, name := range names {
		dialect, err := registry.Find(name)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(dialects, dialect) {
			dialects = append(dialects, dialect)
		}
	}
	return dialects, nil
}

// populate gives a server one bot, and a chat of each kind.
func populate(server *fake.Server, dialect fake.Dialect) served {
	world := server.NewWorld()
	targets := map[string]string{"direct": world.AddChat(fake.Direct), "group": world.AddChat(fake.Group), "forum": world.AddChat(fake.Forum)}
	targets["thread"] = world.Say(fake.Message{Chat: targets["forum"], Text: "A thread", OpensThread: true})
	return served{Platform: dialect.Profile().Name, Connection: world.AddAccount().Settings(), Targets: targets}
}

func (s served) print(w io.Writer, asJSON bool) error {
	if asJSON {
		return json.NewEncoder(w).Encode(s)
	}
	text := s.Platform + "\n"
	for _, fields := range []map[string]string{s.Connection, s.Targets} {
		for _, name := range slices.Sorted(maps.Keys(fields)) {
			text += fmt.Sprintf("  %-14s %s\n", name, fields[name])
		}
	}
	_, err := fmt.Fprintln(w, text)
	return err
}
