// Command conform certifies chat channel adapters. See the README, or run
// conform --help.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/conform/conform/conformance"
	"github.com/conform/conform/reports"
)

const (
	exitBroken    = 1
	exitNoVerdict = 2
)

// cleanUpTime is how long after an interrupt a second one is ignored. Wrappers pass on a copy of the first.
const cleanUpTime = 5 * time.Second

// exitCode ends the program with nothing more to say.
type exitCode int

func (c exitCode) Error() string { return fmt.Sprint("exit ", int(c)) }

func main() { os.Exit(execute()) }

func execute() int {
	// With SIGPIPE caught, `conform run | head` still cleans up. It must not end the
	// run, since a write to a killed adapter or a cut connection raises it too.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	ctx, stop := signal.NotifyContext(context.Background(), interrupts()...)
	defer stop()
	context.AfterFunc(ctx, func() { time.AfterFunc(cleanUpTime, stop) })
	root := rootCommand()
	stdout := &checkedWriter{Writer: os.Stdout}
	root.SetOut(stdout)
	err := root.ExecuteContext(ctx)
	err = cmp.Or(err, stdout.err)
	if code, ok := errors.AsType[exitCode](err); ok || err == nil {
		return int(code)
	}
	if errors.Is(err, syscall.EPIPE) {
		// Whoever read the output has gone, as `head` does.
		return exitNoVerdict
	}
	if ctx.Err() != nil {
		err = errors.New("interrupted")
	}
	fmt.Fprintln(os.Stderr, "conform:", reports.Printable(err.Error()))
	return exitNoVerdict
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "conform",
		Short: "Certify a chat channel adapter under faults and crashes",
		Long: "conform puts a chat channel adapter between a reference engine and a simulated platform,\n" +
			"breaks the network, kills the process, and says what the adapter can be trusted with.\n\n" +
			"Exit status: 0 certified, 1 a rule is broken, 2 no verdict.",
		Version:           conformance.Version,
		SilenceUsage:      true,
		SilenceErrors:     true,
		CompletionOptions: cobra.CompletionOptions{HiddenDefaultCmd: true},
	}
	root.SetVersionTemplate("conform {{.Version}}\n")
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w. See %s --help", err, cmd.CommandPath())
	})
	root.AddCommand(runCommand(), replayCommand(), reportCommand(), parityCommand(), botCommand(), initCommand(), serveCommand(), listCommand(), explainCommand())
	return root
}

// interrupts leaves out a hang-up under nohup.
func interrupts() []os.Signal {
	if signal.Ignored(syscall.SIGHUP) {
		return []os.Signal{os.Interrupt, syscall.SIGTERM}
	}
	return []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP}
}

// arguments checks how many there are, and shows the usage if they do not fit.
func arguments(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || len(args) > most {
			return fmt.Errorf("usage: %s", cmd.UseLine())
		}
		return nil
	}
}
