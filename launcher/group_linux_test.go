package launcher

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/conform/conform/crashsim"
)

// daemon is linger for a child that has left the group and lost its parent, and keeps stdout open.
// It is there when the line ends.
func daemon(wrapper string) string {
	return "mkfifo ready; (" + wrapper + " setsid sh -c 'echo >ready; exec sleep 120' 3>alive &); read -r _ <ready\n"
}

var _ = Describe("A daemon", func() {
	DescribeTable("is killed with the adapter that started it", func(script string) {
		_, gone := watchLingering()
		log := new(transcript)
		instance := started(scripted(script+"echo forked; sleep 120"), log)
		Eventually(log.all).Should(ContainElement("forked"))
		Expect(gone).NotTo(BeClosed())
		Expect(instance.Kill()).To(Succeed())
		Eventually(gone).Should(BeClosed())
	},
		Entry("at its very start", daemon("")+answer),
		Entry("with an empty environment", answer+daemon("env -i")),
		Entry("with limits of its own", answer+daemon("prlimit --locks=unlimited")),
	)

	It("is killed when the adapter exits", func() {
		_, gone := watchLingering()
		started(scripted(answer+daemon("")), new(transcript))
		Eventually(gone).Should(BeClosed())
	})

	It("outlives another process of the adapter, and not Close", func() {
		_, gone := watchLingering()
		adapter := scripted("[ -e ready ] || { " + daemon("") + "}\n" + answer + "sleep 120")
		started(adapter, new(transcript))
		Expect(started(adapter, new(transcript)).Kill()).To(Succeed())
		Consistently(gone).ShouldNot(BeClosed())
		adapter.Close()
		Eventually(gone).Should(BeClosed())
	})

	It("is killed when the build that started it ends", func() {
		_, gone := watchLingering()
		write(manifestName, "build: [sh, build.sh]\ncommand: [run]")
		write("build.sh", "exec >&- 2>&-\n"+daemon(""))
		prepared(".", Options{})
		Eventually(gone).Should(BeClosed())
	})
})

var _ = Describe("An adapter behind a shell", func() {
	It("is seen to compute while the shell only waits", func() {
		watched := started(scripted(answer+"(while :; do :; done) & wait"), new(transcript)).(crashsim.Watched)
		Eventually(watched.Usage).Should(And(HaveField("Computing", true), HaveField("Spent", BeNumerically(">=", 50*time.Millisecond))))
	})
})
