package npm_test

import (
	"context"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/conform/conform/launcher/internal/npm"
)

var _ = Describe("WorkingCopy", func() {
	const (
		adapter = `{"dependencies": {"chat": "4"}, "exports": {".": {"import": "./dist/index.js"}}, "scripts": {"build": "tsup"}}`
		plugin  = `{"openclaw": {"channel": {"id": "slack"}, "extensions": ["./index.ts"]}}`
		chat    = "../node_modules/chat/package.json"
		host    = "node_modules/openclaw/package.json"
	)
	var (
		r      *anyPackage
		folder string
	)
	BeforeEach(func() {
		standIns("v24.16.0")
		r, folder = new(anyPackage), filepath.Join(GinkgoT().TempDir(), "adapter")
	})
	serve := func(packageJSON string, files ...string) (npm.Bridge, error) {
		write(filepath.Join(folder, "package.json"), packageJSON)
		for _, file := range files {
			write(filepath.Join(folder, file), `{"version": "4.41.1"}`)
		}
		return npm.WorkingCopy(context.Background(), folder, GinkgoT().TempDir(), "", r.run)
	}

	It("serves a built plugin from its own folder", func() {
		Expect(serve(plugin, host, "dist/index.js")).To(And(HaveField("Platform", "slack"),
			HaveField("Command", HaveExactElements("node", HaveSuffix("openclaw/main.mjs"), HaveSuffix("adapter"), HaveSuffix("adapter")))))
	})

	It("lends an adapter a store, beside its workspace's chat, and then needs no npm", func() {
		bridge, err := serve(adapter, chat, "dist/index.js")
		Expect(err).NotTo(HaveOccurred())
		for _, name := range []string{"chat", "@chat-adapter/state-memory"} {
			Expect(filepath.Join(bridge.Command[2], "node_modules", name, "package.json")).To(BeARegularFile())
		}
		Expect(filepath.Join(folder, "node_modules")).NotTo(BeAnExistingFile())
		Expect(npm.WorkingCopy(context.Background(), folder, GinkgoT().TempDir(), "", nil)).Error().NotTo(HaveOccurred())
	})

	It("leaves any other package alone", func() {
		Expect(serve(`{"dependencies": {"openclaw": "*"}}`)).Error().To(MatchError(npm.ErrNoPackage))
	})

	DescribeTable("names the command that mends",
		func(want, packageJSON string, files ...string) {
			Expect(serve(packageJSON, files...)).Error().To(MatchError(ContainSubstring(want)))
		},
		Entry("missing dependencies", "chat is not installed. Run `npm install`", adapter),
		Entry("those of a workspace", "Run `pnpm install`", adapter, "../pnpm-lock.yaml"),
		Entry("a missing host", "Run `npm add -D openclaw`", plugin),
		Entry("an unbuilt adapter", "./dist/index.js is not built. Run `npm run build`", adapter, chat),
		Entry("an unbuilt plugin", "`npx tsc --outDir dist`", plugin, host, "index.ts"),
		Entry("a broken package.json", "package.json is not valid", "{"),
	)
})
