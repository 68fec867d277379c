package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/fakeplatforms/inspector"
	"github.com/conform/conform/fakeplatforms/registry"
)

type serveFlags struct {
	platforms, faults   []string
	port, inspectorPort int
	asJSON              bool
}

func serveCommand() *cobra.Command {
	var flags serveFlags
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Run the simulated platforms alone, with a page and an API to inspect them",
		Long: "Run the simulated platforms alone, on loopback, until interrupted.\n" +
			"The inspector's page and API read their chats and requests, speak in them, and arm faults.\n" +
			"At the end, print each request, and the bots' messages that each chat shows.",
		Example: "  conform serve --platform telegram --fault post=close-after --fault post=rate-limit:5s",
		Args:    arguments(0, 0),
		RunE:    func(cmd *cobra.Command, _ []string) error { return flags.serve(cmd) },
	}
	cmd.Flags().StringSliceVar(&flags.platforms, "platform", nil, "serve only this `platform` (repeatable)")
	cmd.Flags().StringArrayVar(&flags.faults, "fault", nil, "have the next request of an effect meet a fault, given as `EFFECT=KIND` (repeatable)")
	cmd.Flags().IntVar(&flags.port, "port", 0, "the platform's `port`, in place of a free one")
	cmd.Flags().IntVar(&flags.inspectorPort, "inspector-port", 0, "the inspector's `port`, in place of a free one")
	cmd.Flags().BoolVar(&flags.asJSON, "json", false, "print lines of JSON")
	return cmd
}

func (f serveFlags) serve(cmd *cobra.Command) error {
	dialects, err := chooseDialects(f.platforms)
	switch {
	case err != nil:
		return err
	case f.port != 0 && len(dialects) > 1:
		return errors.New("--port needs one --platform, since each platform has a port of its own")
	case len(f.faults) > 0 && len(dialects) > 1:
		return errors.New("--fault needs one --platform, since each platform has errors of its own")
	}
	servers := make([]*fake.Server, len(dialects))
	for i, dialect := range dialects {
		if servers[i], err = fake.Listen(dialect, f.port); err != nil {
			return err
		}
		defer servers[i].Close()
	}
	proxies, err := startProxies(servers, cmd.ErrOrStderr())
	defer proxies.close()
	if err != nil {
		return err
	}
	in := inspector.New(servers...)
	defer in.Close()
	if err := in.Platforms()[0].Arm(f.faults...); err != nil {
		return fmt.Errorf("--fault %w", err)
	}
	socket, err := new(net.ListenConfig).Listen(cmd.Context(), "tcp", "127.0.0.1:"+strconv.Itoa(f.inspectorPort))
	if err != nil {
		return fmt.Errorf("cannot start the inspector: %w. Give another --inspector-port", err)
	}
	web, address := &http.Server{Handler: in}, "http://"+socket.Addr().String()
	defer web.Close()
	go func() { _ = web.Serve(socket) }()

	for i, platform := range in.Platforms() {
		line := served{Access: platform.Access(), Inspector: address, Proxy: proxies.of(servers[i])}
		if err := line.print(cmd.OutOrStdout(), f.asJSON); err != nil {
			return err
		}
	}
	fmt.Fprintf(cmd.ErrOrStderr(), "The inspector is at %s\nServing. Press Ctrl-C to stop.\n", address)
	<-cmd.Context().Done()
	for _, platform := range in.Platforms() {
		for _, line := range ledgerLines(platform.Access().Platform, platform.World().Ledger()) {
			if err := line.print(cmd.OutOrStdout(), f.asJSON); err != nil {
				return err
			}
		}
	}
	return nil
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

// served is what a client needs to use one fake.
type served struct {
	inspector.Access
	Inspector string            `json:"inspector"`
	Proxy     map[string]string `json:"proxy,omitempty"`
}

func (s served) print(w io.Writer, asJSON bool) error {
	if asJSON {
		return json.NewEncoder(w).Encode(s)
	}
	text := s.Platform + "\n"
	for _, fields := range []map[string]string{s.Connection, s.Targets, s.Proxy} {
		for _, name := range slices.Sorted(maps.Keys(fields)) {
			text += fmt.Sprintf("  %-14s %s\n", name, fields[name])
		}
	}
	_, err := fmt.Fprintln(w, text)
	return err
}
