package npm_test

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/fakeplatforms/discord"
	"github.com/conform/conform/fakeplatforms/slack"
	"github.com/conform/conform/fakeplatforms/telegram"
	"github.com/conform/conform/internal/needs"
	"github.com/conform/conform/launcher/internal/npm"
)

// showsWithoutBridge runs one of the findings' scripts, and checks what it prints and the texts in the chat.
func showsWithoutBridge(version string, dialect fake.Dialect) func(context.Context, string, string, []any, ...fake.Fault) {
	return func(ctx context.Context, finding, printed string, shown []any, faults ...fake.Fault) {
		needs.Program(GinkgoT(), "node")
		needs.Program(GinkgoT(), "npm")
		platform := dialect.Profile().Name
		installed, err := npm.Install(ctx, "@chat-adapter/"+platform+"@"+version, "", runCommand)
		Expect(err).NotTo(HaveOccurred())
		root, dir := installed.Command[len(installed.Command)-2], GinkgoT().TempDir()
		Expect(os.Symlink(filepath.Join(root, "node_modules"), filepath.Join(dir, "node_modules"))).To(Succeed())
		script, err := os.ReadFile("testdata/chat-sdk-findings.mjs")
		Expect(err).NotTo(HaveOccurred())
		write(filepath.Join(dir, "findings.mjs"), string(script))

		server, err := fake.Listen(dialect, 0)
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(server.Close)
		world := server.NewWorld()
		world.Arm(fake.Post, faults...)
		targets := map[string]string{"direct": world.AddChat(fake.Direct), "group": world.AddChat(fake.Group)}
		served, err := json.Marshal(map[string]any{"platform": platform, "connection": world.AddAccount().Settings(), "targets": targets})
		Expect(err).NotTo(HaveOccurred())

		cmd := exec.CommandContext(ctx, "node", filepath.Join(dir, "findings.mjs"), finding)
		// Of the bridge, this keeps only the confinement to loopback.
		cmd.Env, cmd.Stdin = append(os.Environ(), installed.Env...), bytes.NewReader(served)
		output, err := cmd.CombinedOutput()
		Expect(err).NotTo(HaveOccurred(), "%s", output)
		Expect(string(output)).To(MatchRegexp("(?m)^" + printed))
		var texts []string
		for _, message := range world.Ledger().Messages {
			texts = append(texts, message.Text)
		}
		Expect(texts).To(HaveExactElements(shown...))
	}
}

var _ = Describe("a finding in Chat SDK shows without the bridge", func() {
	BeforeEach(func() {
		if os.Getenv("CI") == "" {
			Skip("it tests the published adapters and not conform, so it runs only when CI is set")
		}
	})

	DescribeTable("on Telegram", showsWithoutBridge("4.41.1", telegram.Dialect{}),
		Entry(nil, "cut", "ok", []any{HaveSuffix("a...")}),
		Entry(nil, "album", `ok: -\d+:\d+$`, []any{"", "", ""}),
		Entry(nil, "emptied-code", "ok", []any{"..."}, refusal("markup")),
		Entry(nil, "lost-tail", "ok", []any{`if a\`}),
		Entry(nil, "lost-link", "ok", []any{"your order"}, refusal("markup"), refusal("markup")),
		Entry(nil, "any-400", "failed: VALIDATION_ERROR", nil, refusal("chat-not-found")),
		Entry(nil, "reply-thread", `ok: telegram:-\d+:\d+$`, []any{"question", "answer"}),
		Entry(nil, "mail-mention", "ok: true", nil),
		Entry(nil, "same-edit", "failed: VALIDATION_ERROR", []any{"hello"}),
	)

	DescribeTable("on Slack", showsWithoutBridge("4.41.1", slack.Dialect{}),
		Entry(nil, "duplicate", "ok", []any{"pong", "pong"}, fake.Fault{Kind: fake.CloseAfter}),
		Entry(nil, "at-sign", "ok", []any{"install <@types> now"}),
		Entry(nil, "twice-unescaped", "ok: a <b> c", nil),
		Entry(nil, "early-ack", "ok: 200 while the handler runs", nil),
	)

	DescribeTable("on Discord", showsWithoutBridge("4.41.0", discord.Dialect{}),
		Entry(nil, "cut", "ok", []any{HaveSuffix("a...")}),
		Entry(nil, "markup", "ok", []any{"stars and ticks"}),
		Entry(nil, "everyone", "ok: mention_everyone: true", []any{"tell <@everyone>"}),
		Entry(nil, "upload-host", "failed: .*would fetch https://discord.com/", nil),
	)
})
