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
		faults    []string
		port      int
		asJSON    bool
	)
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Run the simulated platforms alone, on loopback, until interrupted",
		Long: "Run the simulated platforms alone, on loopback, until interrupted.\n" +
			"Then print each request, and the bot's messages that each chat shows.",
		Example: "  conform serve --platform telegram --fault post=close-after --fault post=rate-limit:5s",
		Args:    arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			dialects, err := chooseDialects(platforms)
			if err != nil {
				return err
			}
			if port != 0 && len(dialects) > 1 {
				return errors.New("--port needs one --platform, since each platform has a port of its own")
			}
			if len(faults) > 0 && len(dialects) > 1 {
				return errors.New("--fault needs one --platform, since each platform has errors of its own")
			}
			var worlds []*fake.World
			for _, dialect := range dialects {
				queues, err := parseFaults(faults, dialect.Profile())
				if err != nil {
					return err
				}
				server, err := fake.Listen(dialect, port)
				if err != nil {
					return err
				}
				defer server.Close()
				world := server.NewWorld()
				world.Intercept(queues.next)
				worlds = append(worlds, world)
				if err := populate(world, dialect).print(cmd.OutOrStdout(), asJSON); err != nil {
					return err
				}
			}
			fmt.Fprintln(cmd.ErrOrStderr(), "Serving. Press Ctrl-C to stop.")
			<-cmd.Context().Done()
			for i, world := range worlds {
				for _, line := range ledgerLines(dialects[i].Profile().Name, world.Ledger()) {
					if err := line.print(cmd.OutOrStdout(), asJSON); err != nil {
						return err
					}
				}
			}
			return nil
		},
	}
	cmd.Flags().StringSliceVar(&platforms, "platform", nil, "serve only this `platform` (repeatable)")
	cmd.Flags().StringArrayVar(&faults, "fault", nil, "have the next request of an effect meet a fault, given as `EFFECT=KIND` (repeatable)")
	cmd.Flags().IntVar(&port, "port", 0, "the `port` to listen on, in place of a free one")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print lines of JSON")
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

// populate gives a world one bot, and a chat of each kind.
func populate(world *fake.World, dialect fake.Dialect) served {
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
