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
	)

	It("names the version to install when an export is missing", func(ctx context.Context) {
		dir := GinkgoT().TempDir()
		write(filepath.Join(dir, "package.json"), `{"name": "mine", "openclaw": {"extensions": ["index.js"], "channel": {"id": "slack"}}}`)
		write(filepath.Join(dir, "index.js"), "")
		write(filepath.Join(dir, "node_modules", "openclaw", "package.json"), `{"version": "2025.1.1"}`)
		Expect(launcher.Prepare(ctx, dir, launcher.Options{})).Error().To(MatchError(
			MatchRegexp(`openclaw 2025.1.1 has no .*npm install openclaw@2026.9.6`)))
	})

	DescribeTable("shows a finding without the bridge", func(ctx context.Context, platform, finding, printed string, shown []any, faults ...fake.Fault) {
		root, _, env := installOpenClaw(ctx, platform)
		dialect, err := platforms.Find(platform)
		Expect(err).NotTo(HaveOccurred())
		server, err := fake.Listen(dialect, 0)
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(server.Close)
		world := server.NewWorld()
		world.Arm(fake.Post, faults...)
		served, err := json.Marshal(map[string]any{
			"platform": platform, "connection": world.AddAccount().Settings(), "targets": map[string]string{"group": world.AddChat(fake.Group)},
		})
		Expect(err).NotTo(HaveOccurred())
		script, err := filepath.Abs("testdata/openclaw-findings.mjs")
		Expect(err).NotTo(HaveOccurred())

		cmd := exec.CommandContext(ctx, "node", script, finding)
		// Of the bridge, this keeps only the confinement to loopback.
		cmd.Dir, cmd.Env, cmd.Stdin = root, append(append(os.Environ(), env...), "TMPDIR="+GinkgoT().TempDir()), bytes.NewReader(served)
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
