package crashsim_test

import (
	"bytes"
	"os"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"golang.org/x/text/encoding/unicode"

	"github.com/conform/conform/crashsim"
	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/fakeplatforms/qa"
)

var _ = Describe("a saved plan", func() {
	var file string
	BeforeEach(func() {
		data, err := os.ReadFile("testdata/plan-format-1.json")
		Expect(err).NotTo(HaveOccurred())
		file = string(data)
	})
	read := func(text string) (*crashsim.Plan, error) {
		saved, err := crashsim.ReadPlan(strings.NewReader(text))
		if err != nil {
			return nil, err
		}
		return saved.Plan, saved.Plan.Check(qa.Dialect{}.Profile())
	}

	It("in format 1 is read whole, and written the same", func() {
		plan, err := read(file)
		Expect(err).NotTo(HaveOccurred())
		Expect(crashsim.EncodePlan(plan, "qa")).To(MatchJSON(file))
	})

	It("reads the same with a byte order mark and CRLF, and as PowerShell saves it", func() {
		plan, _ := read(file)
		utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(file)
		Expect(read(utf16)).To(Equal(plan))
		Expect(read("\uFEFF" + strings.ReplaceAll(file, "\n", "\r\n"))).To(Equal(plan))
	})

	DescribeTable("is refused, with the cause",
		func(from, to, cause string) {
			Expect(file).To(ContainSubstring(from))
			_, err := read(strings.Replace(file, from, to, 1))
			Expect(err).To(MatchError(ContainSubstring(cause)))
		},
		Entry("if it is cut short", "\n}\n", "", "cut short"),
		Entry("in a later format", `"formatVersion": 1`, `"formatVersion": 2`, "use a later release"),
		Entry("if it is some other JSON", `"formatVersion"`, `"schemaVersion"`, "not a plan"),
		Entry("for a misspelt field", `"crashes"`, `"crash"`, `unknown field "crash"`),
		Entry("for an unknown action", `"do": "restart"`, `"do": "reboot"`, `step 3 does "reboot"`),
		Entry("for a keyword in capitals", `"format": "plain"`, `"format": "Plain"`, `in step 1, format cannot be "Plain"`),
		Entry("for an unknown fault", `"kind": "close-after"`, `"kind": "melt"`, `no fault "melt"`),
		Entry("for an error that the platform lacks", `"error": "forbidden"`, `"error": "teapot"`, `no error "teapot"`),
		Entry("for a step that is of no earlier one", `"of": 1`, `"of": 9`, "step 4 must be of an earlier step"),
		Entry("for a file that would be written elsewhere", `"name": "a.png"`, `"name": "../a.png"`, "name is a path"),
		Entry("if it hears and does not listen", `"listens": true`, `"listens": false`, "the plan must listen"),
	)

	It("is refused past its size", func() {
		_, err := crashsim.ReadPlan(bytes.NewReader(make([]byte, 17<<20)))
		Expect(err).To(MatchError(ContainSubstring("larger than 16 MiB")))
	})
})

var _ = Describe("a simpler plan", func() {
	It("keeps each trouble on the step that it was on", func() {
		plan := hello()
		plan.Steps = append(plan.Steps, crashsim.Step{Route: crashsim.Route{Chat: fake.Group}, Payloads: []crashsim.Payload{{Text: "again"}}})
		second := firstPost
		second.Step = 1
		plan.Crashes = []crashsim.Crash{{At: firstPost}, {At: second, After: true}}

		withoutFirst := plan.Simpler(qa.Dialect{}.Profile())[0]
		Expect(withoutFirst.Steps).To(Equal(plan.Steps[1:]))
		Expect(withoutFirst.Crashes).To(Equal([]crashsim.Crash{afterPost}))
		Expect(plan.Crashes).To(HaveLen(2))
	})

	It("is not to be had of one plain message", func() {
		Expect(hello().Simpler(qa.Dialect{}.Profile())).To(BeEmpty())
	})
})
