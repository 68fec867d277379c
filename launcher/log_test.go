package launcher

import (
	"fmt"
	"strings"
	"sync"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = Describe("An adapter's log", func() {
	var (
		log    *transcript
		reader *logReader
	)
	BeforeEach(func() {
		var err error
		log = new(transcript)
		reader, err = newLogReader(log.add)
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(reader.closeLog)
	})
	say := func(text string) {
		GinkgoHelper()
		Expect(reader.writeEnd.WriteString(text)).To(Equal(len(text)))
	}

	It("is handed on in lines, without line ends or empty lines", func() {
		say("one\r\n\n  two\n")
		Eventually(log.all).Should(Equal([]string{"one", "  two"}))
	})

	It("is all handed on by FlushLog, an unfinished line too", func() {
		say(strings.Repeat("line\n", 50_000) + "unfinished")
		reader.FlushLog()
		Expect(log.all()).To(HaveLen(50_001))
		Expect(log.all()[50_000]).To(Equal("unfinished"))
	})

	It("may hold NUL bytes, which neither end a line nor a flush", func() {
		say(strings.Repeat("a\x00b\n", 10_000))
		reader.FlushLog()
		Expect(log.all()).To(And(HaveLen(10_000), HaveEach("a\x00b")))
	})

	It("comes in pieces if a line is long, wherever a flush falls", func() {
		for length := maxLogLine - len(flushMark); length <= maxLogLine+len(flushMark); length++ {
			before := len(log.all())
			say(strings.Repeat("x", length))
			reader.FlushLog()
			pieces := log.all()[before:]
			Expect(strings.Join(pieces, "")).To(HaveLen(length))
			Expect(len(pieces[0])).To(BeNumerically("<=", maxLogLine))
		}
	})

	It("is flushed for each of many callers", func() {
		var callers sync.WaitGroup
		for i := range 50 {
			callers.Go(func() {
				defer GinkgoRecover()
				say(fmt.Sprintln(i))
				reader.FlushLog()
				Expect(log.all()).To(ContainElement(fmt.Sprint(i)))
			})
		}
		callers.Wait()
	})

	It("is read to its end when it is closed, and can still be flushed", func() {
		say("last words")
		reader.closeLog()
		reader.FlushLog()
		Expect(log.all()).To(Equal([]string{"last words"}))
	})
})
