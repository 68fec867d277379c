package launcher

import (
	"os"
	"os/exec"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/conform/conform/launcher/internal/program"
)

var _ = Describe("A manifest's container", func() {
	DescribeTable("is read",
		func(text string, want program.Container) { Expect(mustRead(text).container).To(Equal(&want)) },
		Entry("as an image alone", "container: example.test:5000/bot:1.10", program.Container{Image: "example.test:5000/bot:1.10"}),
		Entry("as an image with a command", "container: {image: bot, command: [serve, 1.10]}", program.Container{Image: "bot", Command: []string{"serve", "1.10"}}),
		Entry("as a build, in any letter case and with keys left empty",
			"Container:\r\n  Dockerfile: ci/Dockerfile\r\n  CONTEXT: ..\r\n  image:\r\n", program.Container{Dockerfile: "ci/Dockerfile", Context: ".."}),
	)

	DescribeTable("is refused",
		func(text, want string) { Expect(read(text)).Error().To(MatchError(ContainSubstring(want))) },
		Entry("when it is empty", "container: {}", ":1: container: want an image"),
		Entry("when it is a list", "container: [bot]", ":1: container: want an image"),
		Entry("with an image and a Dockerfile", "container: {image: bot, dockerfile: Dockerfile}", "keep one of the two"),
		Entry("with an unknown key", "container:\n  image: bot\n  ports: [80]", `:3: container: unknown key "ports"`),
		Entry("with several images", "container: {image: [a, b]}", "image must have one value"),
		Entry("with a command line", "container: {image: bot, command: node bot.js}", `write ["node", "bot.js"]`),
		Entry("with a Dockerfile for an image", "container: ./Dockerfile", "write container: {dockerfile: ./Dockerfile}"),
		Entry("with a folder for an image", "container: .", "write container: {context: .}"),
		Entry("before a command", "container: bot\ncommand: [bot]", ":1: container and command each start the adapter"),
	)

	It("tells a library's user which package runs it", func(ctx SpecContext) {
		write(manifestName, "container: bot")
		Expect(Prepare(ctx, ".", Options{})).Error().To(MatchError(ContainSubstring("Engine, of package launcher/container")))
	})
})

var _ = It("compiles no container library into those who import only launcher", func() {
	list := exec.Command("go", "list", "-deps", ".")
	list.Dir = packageDir
	Expect(list.Output()).To(And(ContainSubstring("conform/crashsim"), Not(MatchRegexp("testcontainers|moby"))))
})

var packageDir, _ = os.Getwd()
