package npm_test

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	"github.com/onsi/gomega/gexec"

	"github.com/conform/conform/conformance"
	fake "github.com/conform/conform/fakeplatforms"
	platforms "github.com/conform/conform/fakeplatforms/registry"
	"github.com/conform/conform/internal/needs"
	"github.com/conform/conform/launcher"
	"github.com/conform/conform/launcher/internal/npm"
	"github.com/conform/conform/reports"
)

func openClawPlugin(platform string) string {
	if platform == "telegram" {
		return "openclaw@2026.9.6"
	}
	return "@openclaw/" + platform + "@2026.9.6"
}

// installOpenClaw gives the folder that openclaw resolves from, the plugin's own, and the bridge's environment.
func installOpenClaw(ctx context.Context, platform string) (root, dir string, env []string) {
	GinkgoHelper()
	bridge, err := npm.Install(ctx, openClawPlugin(platform), platform, runCommand)
	Expect(err).NotTo(HaveOccurred())
	return bridge.Command[2], bridge.Command[3], bridge.Env
}

func replayOpenClaw(ctx context.Context, target, platform, manifest, caseID string) reports.Case {
	GinkgoHelper()
	file := filepath.Join(GinkgoT().TempDir(), "conform.yaml")
	write(file, manifest)
	adapter, err := launcher.Prepare(ctx, target, launcher.Options{Platform: platform, Manifest: file})
	Expect(err).NotTo(HaveOccurred())
	defer adapter.Close()
	report, err := conformance.Replay(ctx, adapter, caseID, conformance.Options{Bridged: true, Config: adapter.Config, Patience: time.Minute})
	Expect(err).NotTo(HaveOccurred())
	return report.Cases[0]
}

// withoutBridge makes a world with a bot and a group, and the command that shows a finding there.
func withoutBridge(ctx context.Context, platform string) (world *fake.World, group string, script func(args ...string) *exec.Cmd) {
	GinkgoHelper()
	root, _, env := installOpenClaw(ctx, platform)
	dialect, err := platforms.Find(platform)
	Expect(err).NotTo(HaveOccurred())
	server, err := fake.Listen(dialect, 0)
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(server.Close)
	world = server.NewWorld()
	connection := world.AddAccount().Settings()
	group = world.AddChat(fake.Group)
	served, err := json.Marshal(map[string]any{"platform": platform, "connection": connection, "targets": map[string]string{"group": group}})
	Expect(err).NotTo(HaveOccurred())
	file, err := filepath.Abs("testdata/openclaw-findings.mjs")
	Expect(err).NotTo(HaveOccurred())
	return world, group, func(args ...string) *exec.Cmd {
		cmd := exec.CommandContext(ctx, "node", append([]string{file}, args...)...)
		// Of the bridge, this keeps only the confinement to loopback.
		cmd.Dir, cmd.Env, cmd.Stdin = root, append(append(os.Environ(), env...), "TMPDIR="+GinkgoT().TempDir()), bytes.NewReader(served)
		return cmd
	}
}

// listening starts the script that prints what a plugin passes to its agent.
func listening(cmd *exec.Cmd) *gexec.Session {
	GinkgoHelper()
	session, err := gexec.Start(cmd, GinkgoWriter, GinkgoWriter)
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(func() { session.Kill().Wait(time.Minute) })
	Eventually(session, time.Minute).Should(gbytes.Say("(?m)^connected"))
	return session
}

var _ = Describe("OpenClaw 2026.9.6", Label("openclaw"), func() {
	BeforeEach(func() {
		if os.Getenv("CONFORM_TEST_OPENCLAW") == "" {
			Skip("it installs 800 MB and needs Node.js 24, so it runs only when CONFORM_TEST_OPENCLAW is set")
		}
		needs.Program(GinkgoT(), "node")
		needs.Program(GinkgoT(), "npm")
	})

	Describe("on Telegram, when a post is accepted and its socket closed", func() {
		const spec, lostAnswer = "npm:openclaw@2026.9.6", "send/short/direct/close-after@post.u0.a1"

		It("shows the message twice", func(ctx context.Context) {
			Expect(replayOpenClaw(ctx, spec, "telegram", `{}`, lostAnswer).Violations).To(ContainElement(HaveField("Rule", "delivery.no-duplicate")))
		})

		It("passes with dnsResultOrder set to verbatim", func(ctx context.Context) {
			manifest := "config: {network: {dnsResultOrder: verbatim}}"
			Expect(replayOpenClaw(ctx, spec, "telegram", manifest, lostAnswer).Status).To(Equal(reports.Passed))
		})
	})

	DescribeTable("passes, as a working copy", func(ctx context.Context, platform, caseID string) {
		_, dir, _ := installOpenClaw(ctx, platform)
		Expect(replayOpenClaw(ctx, dir, "", `{}`, caseID)).To(
			And(HaveField("Violations", BeEmpty()), HaveField("Status", reports.Passed)))
	},
		Entry(nil, "telegram", "send/long-text/thread/clean"),
		Entry(nil, "slack", "send/short/direct/crash-after-post.u0.a1"),
		Entry(nil, "matrix", "look-up/short/direct/crash-after-post.u0.a1"),
		Entry(nil, "discord", "edit/short/thread/clean"),
		Entry(nil, "telegram", "inbound/founding-failure"),
		Entry(nil, "matrix", "inbound/short/thread/clean"),
		Entry(nil, "discord", "mention/short/room/clean"),
	)

	It("names the version to install when an export is missing", func(ctx context.Context) {
		dir := GinkgoT().TempDir()
		write(filepath.Join(dir, "package.json"), `{"name": "mine", "openclaw": {"extensions": ["index.js"], "channel": {"id": "slack"}}}`)
		write(filepath.Join(dir, "index.js"), "")
		write(filepath.Join(dir, "node_modules", "openclaw", "package.json"), `{"version": "2025.1.1"}`)
		Expect(launcher.Prepare(ctx, dir, launcher.Options{})).Error().To(MatchError(
			MatchRegexp(`openclaw 2025.1.1 has no .*npm install openclaw@2026.9.6`)))
	})

	DescribeTable("cuts a short code block in two without the bridge", func(ctx context.Context, platform string) {
		world, _, script := withoutBridge(ctx, platform)
		Expect(script("many-fences").CombinedOutput()).To(ContainSubstring("ok: "))
		Expect(world.Ledger().Messages).To(ContainElement(HaveField("Text", MatchRegexp(`begin \d+[a-z\s]*$`))))
	}, Entry(nil, "slack"), Entry(nil, "discord"))

	It("passes Slack's escapes on to the agent, without the bridge", func(ctx context.Context) {
		world, group, script := withoutBridge(ctx, "slack")
		session := listening(script("listen"))
		world.Say(fake.Message{Chat: group, Text: "2 < 3 & 4"})
		Eventually(session, time.Minute).Should(gbytes.Say("heard: 2 &lt; 3 &amp; 4"))
	})

	It("drops what is written on Matrix between a kill and the restart, without the bridge", func(ctx context.Context) {
		world, group, script := withoutBridge(ctx, "matrix")
		state := GinkgoT().TempDir()
		first := listening(script("listen", state))
		world.Say(fake.Message{Chat: group, Text: "before"})
		Eventually(first, time.Minute).Should(gbytes.Say("heard: before"))
		first.Kill().Wait(time.Minute)
		world.Say(fake.Message{Chat: group, Text: "meanwhile"})

		second := listening(script("listen", state))
		world.Say(fake.Message{Chat: group, Text: "after"})
		Eventually(second, time.Minute).Should(gbytes.Say("heard: after"))
		Expect(string(second.Out.Contents())).NotTo(ContainSubstring("heard: meanwhile"))
	})

	DescribeTable("shows a finding without the bridge", func(ctx context.Context, platform, finding, printed string, shown []any, faults ...fake.Fault) {
		world, _, script := withoutBridge(ctx, platform)
		world.Arm(fake.Post, faults...)
		cmd := script(finding)
		output, err := cmd.CombinedOutput()
		Expect(err).NotTo(HaveOccurred(), "%s", output)
		Expect(string(output)).To(MatchRegexp("(?m)^" + printed))
		Expect(world.Ledger().Messages).To(HaveExactElements(shown...))
	},
		func(platform, finding, _ string, _ []any, _ ...fake.Fault) string { return platform + ": " + finding },
		Entry(nil, "telegram", "send", "ok: 1 parts", []any{pong, pong}, fake.Fault{Kind: fake.CloseAfter}),
		Entry(nil, "telegram", "reply-to-deleted", "ok: the receipt", answerToNothing),
		Entry(nil, "discord", "reply-to-deleted", "ok: the receipt", answerToNothing),
		Entry(nil, "discord", "send", "ok", nil, fake.Fault{Kind: fake.Portal}),
		Entry(nil, "slack", "upload-thread", "ok: the receipt", []any{HaveField("Text", "root"), HaveField("Text", "question"), HaveField("Text", "answer")}),
	)
})

var (
	pong            = HaveField("Text", "pong")
	answerToNothing = []any{HaveField("Deleted", true), HaveField("ReplyTo", "")}
)
