package npm_test

import (
	"context"
	"errors"
	"path/filepath"
	"sync"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/conform/conform/launcher/internal/npm"
)

var _ = Describe("Install", func() {
	var r *registry
	BeforeEach(func() { r = newRegistry() })

	prepare := func(spec string) (npm.Bridge, error) { return npm.Install(context.Background(), spec, "", r.run) }
	failsWith := func(spec, text string) {
		GinkgoHelper()
		Expect(prepare(spec)).Error().To(MatchError(ContainSubstring(text)))
		Expect(r.cached()).To(BeEmpty())
	}
	onlyNode := func(version string) {
		dir := GinkgoT().TempDir()
		write(filepath.Join(dir, "node"), "#!/bin/sh\necho "+version+"\n")
		GinkgoT().Setenv("PATH", dir)
	}

	It("installs without scripts, and gives a command that serves the package", func() {
		command, err := prepare("adapter")
		Expect(err).NotTo(HaveOccurred())
		Expect(r.calls).To(HaveEach(ContainElements("--ignore-scripts", "--no-audit", "--no-fund")))
		Expect(r.cached()).To(ConsistOf("adapter@1.2.3"))
		Expect(start(command).Describe()).To(And(HaveField("Name", "adapter"), HaveField("Version", "1.2.3"),
			HaveField("Platform", "slack"), HaveField("MaxAccounts", 0)))
	})

	It("needs no npm for an exact version that is cached", func() {
		first, err := prepare("adapter@1.2.3")
		Expect(err).NotTo(HaveOccurred())
		r.calls = nil
		onlyNode("v20.0.0")
		Expect(prepare("adapter@1.2.3")).To(Equal(first))
		Expect(r.calls).To(BeEmpty())
	})

	It("resolves a tag or a range each time, and downloads its version once", func() {
		first, err := prepare("adapter@1.2.3")
		Expect(err).NotTo(HaveOccurred())
		for _, spec := range []string{"adapter", "adapter@next", "adapter@^1.2", "adapter@>=1 <2 || 3.x"} {
			r.calls = nil
			Expect(prepare(spec)).To(Equal(first))
			Expect(r.calls).To(ConsistOf(ContainElement("--package-lock-only")))
		}
		Expect(r.cached()).To(ConsistOf("adapter@1.2.3"))
	})

	It("lets two runs install the same version at once", func() {
		var downloading, done sync.WaitGroup
		downloading.Add(2)
		r.before = func(step string) error {
			if step == "download" {
				downloading.Done()
				downloading.Wait()
			}
			return nil
		}
		var errs [2]error
		for i := range errs {
			done.Go(func() { _, errs[i] = prepare("adapter@1.2.3") })
		}
		done.Wait()
		Expect(errors.Join(errs[:]...)).To(Succeed())
		Expect(r.cached()).To(ConsistOf("adapter@1.2.3"))
	})

	It("leaves nothing behind when it is interrupted", func() {
		ctx, interrupt := context.WithCancel(context.Background())
		defer interrupt()
		r.before = func(step string) error {
			if step != "download" {
				return nil
			}
			interrupt()
			return errors.New("signal: killed")
		}
		Expect(npm.Install(ctx, "adapter", "", r.run)).Error().To(MatchError(context.Canceled))
		Expect(r.cached()).To(BeEmpty())
	})

	It("takes nothing but a package of the registry", func() {
		for _, spec := range []string{
			"", "--global", "-g", ".", "../adapter", "/adapter", "~/adapter", "user/repo", "adapter.tgz", "@scope", "@scope/../x",
			"https://example.test/a.tgz", "adapter@", "adapter@..", "adapter@../x", "adapter@a.tar.gz", "adapter@file:x",
			"adapter@npm:other", "adapter@user/repo", "adapter@--force", "adapter@1\n",
		} {
			failsWith(spec, "is not an npm package")
		}
		Expect(r.calls).To(BeEmpty())
	})

	It("asks for Node.js when there is none", func() {
		GinkgoT().Setenv("PATH", GinkgoT().TempDir())
		failsWith("adapter", "node is not on PATH: install Node.js 20 or later")
	})

	It("asks for a newer Node.js", func() {
		onlyNode("v18.20.4")
		failsWith("adapter", `"v18.20.4": install Node.js 20 or later`)
	})

	It("asks for npm when there is none", func() {
		onlyNode("v22.1.0")
		failsWith("adapter", "needs npm, which is not on PATH")
	})

	DescribeTable("explains why npm failed",
		func(output, want string) {
			r.before = func(string) error { return errors.New(output) }
			failsWith("adapter@9", want)
		},
		Entry("no such package", "npm error code E404", "the registry has no package adapter"),
		Entry("no such version", "npm error notarget No matching version found", "list them with `npm view adapter versions`"),
		Entry("anything else", "npm error code ENOTFOUND", "reaches your registry\nnpm error code ENOTFOUND"),
	)

	It("does not download a package that has nothing to do with Chat SDK", func() {
		r.dependency = "left-pad"
		failsWith("adapter", "adapter@1.2.3 is not a Chat SDK adapter")
		Expect(r.calls).To(HaveLen(1))
	})

	DescribeTable("gives a command that says why the bridge cannot drive a package",
		func(source, want string) {
			r.source = source
			bridge, err := prepare("adapter")
			Expect(err).NotTo(HaveOccurred())
			Expect(runCommand(context.Background(), ".", append(bridge.Command, "--check")...)).To(MatchError(ContainSubstring(want)))
		},
		Entry("no adapter", "export const createMemoryState = () => {};", "it is not a Chat SDK adapter"),
		Entry("another platform", "export const createPigeonAdapter = () => {};", "the Chat SDK bridge drives only "),
		Entry("a broken one", `throw new Error("no such feature");`, "no such feature. Try another version"),
	)
})
