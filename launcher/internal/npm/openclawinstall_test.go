package npm_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/conform/conform/launcher/internal/npm"
)

// standIns gives the spec an empty cache, and a node and an npm that only tell their version.
func standIns(nodeVersion string) {
	dir := GinkgoT().TempDir()
	write(filepath.Join(dir, "node"), "#!/bin/sh\necho "+nodeVersion+"\n")
	write(filepath.Join(dir, "npm"), "#!/bin/sh\n")
	for _, name := range []string{"PATH", "HOME", "XDG_CACHE_HOME"} {
		GinkgoT().Setenv(name, dir)
	}
}

// anyPackage stands in for npm, with a registry that has every package. Only
// @openclaw/ai is no channel plugin, and a range gives 2026.9.9.
type anyPackage struct{ downloaded []string }

func (r *anyPackage) run(_ context.Context, dir string, args ...string) error {
	Expect(args).To(ContainElement("--ignore-scripts"))
	var project struct{ Dependencies map[string]string }
	content, _ := os.ReadFile(filepath.Join(dir, "package.json"))
	Expect(json.Unmarshal(content, &project)).To(Succeed())
	for name, version := range project.Dependencies {
		if !strings.HasPrefix(version, "2026") {
			version = "2026.9.9"
		}
		write(filepath.Join(dir, "package-lock.json"), fmt.Sprintf(`{"packages": {"node_modules/%s": {"version": %q}}}`, name, version))
		if slices.Contains(args, "--package-lock-only") {
			continue
		}
		r.downloaded = append(r.downloaded, name+"@"+version)
		folder, channel := filepath.Join(dir, "node_modules", name), strings.TrimPrefix(name, "@openclaw/")
		switch channel {
		case "openclaw":
			folder, channel = filepath.Join(folder, "dist", "extensions", "telegram"), "telegram"
		case "ai":
			channel = ""
		}
		write(filepath.Join(folder, "package.json"), fmt.Sprintf(`{"openclaw": {"channel": {"id": %q}}}`, channel))
	}
	return nil
}

var _ = Describe("Install, for OpenClaw", func() {
	var r *anyPackage
	BeforeEach(func() { r = new(anyPackage); standIns("v24.16.0") })
	install := func(spec, platform string) (npm.Bridge, error) {
		return npm.Install(context.Background(), spec, platform, r.run)
	}

	It("gives each plugin the openclaw of its version, and downloads that once", func() {
		for spec, platform := range map[string]string{"@openclaw/slack@2026.9.6": "slack", "@openclaw/matrix@2026.9.6": "matrix"} {
			bridge, err := install(spec, "")
			Expect(err).NotTo(HaveOccurred())
			Expect(bridge.Env).To(ContainElement("CONFORM_PLATFORM=" + platform))
			Expect(bridge.Command).To(HaveExactElements("node", HaveSuffix("openclaw/main.mjs"), BeADirectory(), HaveSuffix("@openclaw/"+platform)))
			Expect(filepath.Join(bridge.Command[2], "node_modules", "openclaw", "dist")).To(BeADirectory())
		}
		Expect(install("openclaw@2026.9.6", "telegram")).To(HaveField("Command", ContainElement(HaveSuffix("dist/extensions/telegram"))))
		Expect(r.downloaded).To(ConsistOf("@openclaw/slack@2026.9.6", "@openclaw/matrix@2026.9.6", "openclaw@2026.9.6"))
	})

	It("downloads nothing without a platform, or for too old a Node.js", func() {
		Expect(install("openclaw", "")).Error().To(MatchError(ContainSubstring("`conform run npm:openclaw --platform telegram`")))
		standIns("v22.1.0")
		Expect(install("@openclaw/slack", "")).Error().To(MatchError(ContainSubstring("`nvm install 24`")))
		Expect(r.downloaded).To(BeEmpty())
	})

	It("points to the package of a plugin that openclaw does not hold", func() {
		Expect(install("openclaw", "slack")).Error().To(MatchError(ContainSubstring("`conform run npm:@openclaw/slack`")))
	})

	It("turns away a package that is no channel plugin", func() {
		Expect(install("@openclaw/ai", "")).Error().To(MatchError(ContainSubstring("is not a Chat SDK adapter or an OpenClaw channel plugin")))
	})
})
