package launcher

import (
	"context"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/conform/conform/crashsim"
	"github.com/conform/conform/lifecycle"
)

func prepared(target string, options Options) *Adapter {
	GinkgoHelper()
	adapter, err := Prepare(context.Background(), target, options)
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(adapter.Close)
	return adapter
}

func started(adapter *Adapter, log *transcript) crashsim.Instance {
	GinkgoHelper()
	instance, err := adapter.Start(context.Background(), crashsim.Watch{Log: log.add, Malformed: func(error) {}})
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(func() { _ = instance.Kill() })
	return instance
}

var _ = Describe("Prepare", func() {
	DescribeTable("finds a manifest named",
		func(name string) {
			write("adapter/"+name, "platform: slack\ncommand: [run]")
			Expect(prepared("adapter", Options{}).Platform).To(Equal("slack"))
		},
		Entry(nil, "conform.yaml"), Entry(nil, "conform.yml"), Entry(nil, "Conform.YAML"),
	)

	It("does not choose between two manifests", func(ctx SpecContext) {
		write("conform.yaml", "")
		write("conform.yml", "")
		Expect(Prepare(ctx, ".", Options{})).Error().To(MatchError(ContainSubstring("both conform.yaml and conform.yml")))
	})

	It("prefers the options to the folder's manifest", func() {
		write("conform.yaml", "not a manifest")
		write("other.yaml", "platform: slack\ncommand: [run]\nconfig: {a: 1}")
		adapter := prepared(".", Options{Manifest: "other.yaml", Platform: "Matrix"})
		Expect(adapter.Platform).To(Equal("matrix"))
		Expect(adapter.Config).To(MatchJSON(`{"a": 1}`))
	})

	Context("for an adapter with no folder", func() {
		It("reads the current folder's manifest", func() {
			write("conform.yaml", "config: {a: 1}")
			Expect(prepared("builtin:qa", Options{}).Config).To(MatchJSON(`{"a": 1}`))
		})

		It("ignores that of another adapter, and refuses it if it is asked for", func(ctx SpecContext) {
			write("conform.yaml", "command: [run]\nconfig: {a: 1}")
			Expect(prepared("builtin:qa", Options{}).Config).To(BeEmpty())
			Expect(Prepare(ctx, "builtin:qa", Options{Manifest: "conform.yaml"})).Error().To(MatchError(ContainSubstring("only for an adapter in a folder")))
		})
	})

	It("lays the manifest's capabilities, in any letter case, over the adapter's", func() {
		declared := func() lifecycle.Capabilities {
			return started(prepared("builtin:qa", Options{}), new(transcript)).Describe().Capabilities
		}
		want := declared()
		Expect(want.Text).To(And(HaveField("Chunking", true), HaveField("Markdown", true)))
		want.Text.Chunking, want.Text.MaxLength, want.Delivery.ReplayUnknown, want.Origin = false, 100, true, "registry"

		write("conform.yaml", "capabilities:\n  Text: {chunking: FALSE, maxlength: 100}\n  delivery: {replayUnknown: true}\n  origin: Registry\n  live:\n")
		Expect(declared()).To(Equal(want))
	})
})
