package main

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/conform/conform/conformance/rules"
	"github.com/conform/conform/fakeplatforms/registry"
	"github.com/conform/conform/scenarios"
)

var lists = map[string]func(w io.Writer){
	"platforms": func(w io.Writer) {
		for _, dialect := range registry.All() {
			fmt.Fprintf(w, "%s\t%s\n", dialect.Profile().Name, dialect.Profile().Title)
		}
	},
	"rules": func(w io.Writer) {
		for _, rule := range rules.ByID() {
			fmt.Fprintf(w, "%s\t%s\n", rule.ID, rule.Summary())
		}
	},
	"scenarios": func(w io.Writer) {
		for _, entry := range scenarios.Tables() {
			fmt.Fprintf(w, "%s\t%s\t%s\n", entry.Name, entry.Table, entry.About)
		}
	},
}

func listCommand() *cobra.Command {
	return &cobra.Command{
		Use:       "list platforms|rules|scenarios",
		Short:     "List the platforms, the rules, or what cases are made of",
		ValidArgs: []string{"platforms", "rules", "scenarios"},
		Args:      arguments(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			list, known := lists[strings.ToLower(args[0])]
			if !known {
				return fmt.Errorf("cannot list %q: choose from %s", args[0], strings.Join(cmd.ValidArgs, ", "))
			}
			table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
			list(table)
			return table.Flush()
		},
	}
}

func explainCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "explain RULE",
		Short:   "Say what a rule promises, and how it is usually broken and mended",
		Example: "  conform explain delivery.no-duplicate",
		Args:    arguments(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			name := strings.ToLower(args[0])
			rule := rules.Find(name)
			if rule == nil {
				return noSuchRule(name)
			}
			text := fmt.Sprintf("%s: %s\n\nIf it breaks: %s\nUsual cause:  %s\nUsual fix:    %s\n",
				rule.ID, rule.Summary(), rule.Symptom, rule.Cause, rule.Fix)
			if forBots := rules.FindForBots(name); forBots != nil {
				text += fmt.Sprintf("\nIn a whole bot: %s\nUsual fix:    %s\n", forBots.Promise, forBots.Fix)
			}
			_, err := fmt.Fprint(cmd.OutOrStdout(), text)
			return err
		},
	}
}

func noSuchRule(name string) error {
	family, _, _ := strings.Cut(name, ".")
	var near []string
	for _, rule := range rules.ByID() {
		if strings.Contains(rule.ID, name) || strings.HasPrefix(rule.ID, family+".") {
			near = append(near, rule.ID)
		}
	}
	if len(near) > 0 {
		return fmt.Errorf("there is no rule %q: did you mean %s?", name, strings.Join(near, ", "))
	}
	return fmt.Errorf("there is no rule %q: conform list rules shows them all", name)
}
