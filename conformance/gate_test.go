package conformance_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/types"

	"github.com/conform/conform/conformance"
	"github.com/conform/conform/reports"
)

// People keep their baselines, so this file must never change.
const keptBaseline = "testdata/baseline-format-1.json"

const (
	lostAnswer = "send/short/direct/close-after@post.u0.a1"
	crashed    = "send/short/room/crash-after-post.u0.a1"
)

var (
	doubled   = reports.Violation{Rule: "delivery.no-duplicate", Cause: "the SDK retries a request"}
	dropped   = reports.Violation{Rule: "delivery.no-loss", Cause: "a message is dropped after a rate limit"}
	raced     = reports.Violation{Rule: "delivery.order", Cause: "chunks race"}
	misrouted = reports.Violation{Rule: "routing.thread", Cause: "the thread is left out"}
)

type edit = func(*reports.Report)

// breaking gives a case those violations, in place of any that it had.
func breaking(id string, violations ...reports.Violation) edit {
	return func(r *reports.Report) {
		c := reports.Case{ID: id, Status: reports.Passed, Violations: violations}
		if len(violations) > 0 {
			c.Status = reports.Failed
		}
		r.Cases = append(slices.DeleteFunc(r.Cases, func(c reports.Case) bool { return c.ID == id }), c)
	}
}

func passing(id string) edit { return breaking(id) }

func partly(r *reports.Report)       { r.Certificate.Partial = true }
func thoroughly(r *reports.Report)   { r.Certificate.Thorough = true }
func reseeded(r *reports.Report)     { r.Certificate.Seed = 2 }
func inconclusive(r *reports.Report) { r.Summary.Inconclusive = 1 }

func byRelease(version string) edit {
	return func(r *reports.Report) { r.Certificate.ConformVersion = version }
}

func cardsAre(state reports.State) edit {
	return func(r *reports.Report) { r.Certificate.Capabilities[0].State = state }
}

func mediaIs(guarantee reports.Guarantee, reason string) edit {
	return func(r *reports.Report) {
		r.Certificate.Kinds = []reports.KindGuarantee{{Kind: "media", Guarantee: guarantee, Reason: reason}}
	}
}

func causeIs(cause string) edit {
	return func(r *reports.Report) {
		breaking(lostAnswer, reports.Violation{Rule: doubled.Rule, Cause: cause})(r)
		breaking(crashed, reports.Violation{Rule: doubled.Rule, Cause: cause})(r)
	}
}

// accepted is the report that the kept baseline is of, after some edits.
func accepted(edits ...edit) *reports.Report {
	r := &reports.Report{
		Summary: reports.Summary{Passed: 1}, Stats: reports.Stats{Cases: 4},
		Certificate: reports.Certificate{
			Platform: "qa", ConformVersion: "0.2.0", Seed: 1, Origin: "registry",
			Capabilities: []reports.Capability{{Name: "cards", State: reports.StateProven}},
		},
	}
	for _, edit := range append([]edit{mediaIs(reports.AtMostOnce, ""), breaking(lostAnswer, doubled), breaking(crashed, doubled), breaking("random/7", dropped)}, edits...) {
		edit(r)
	}
	return r
}

func held(gate conformance.Gate, report *reports.Report) *reports.Report {
	GinkgoHelper()
	Expect(gate.Apply(report)).To(Succeed())
	return report
}

func change(kind reports.ChangeKind, text string) types.GomegaMatcher {
	return And(HaveField("Kind", kind), HaveField("Text", ContainSubstring(text)))
}

func contentOf(path string) string {
	GinkgoHelper()
	content, err := os.ReadFile(path)
	Expect(err).NotTo(HaveOccurred())
	return string(content)
}

func fileWith(content string) string {
	GinkgoHelper()
	path := filepath.Join(GinkgoT().TempDir(), "baseline.json")
	Expect(os.WriteFile(path, []byte(content), 0o600)).To(Succeed())
	return path
}

var _ = Describe("A baseline", func() {
	kept := conformance.Gate{Baseline: keptBaseline, UpdateCommand: "update"}

	It("in format 1 opens, and excuses what it lists with its reason", func() {
		report := held(kept, accepted())
		Expect(report.Verdict).To(Equal(reports.Certified))
		Expect(report.Gate.Changes).To(BeEmpty())
		Expect(report.Cases).To(HaveEach(HaveField("Status", reports.Known)))
		Expect(report.Failures[0]).To(And(HaveField("Known", true), HaveField("Count", 2), HaveField("Excuse", "until the SDK’s next release")))
	})

	DescribeTable("passes a run",
		func(edits ...edit) { Expect(held(kept, accepted(edits...)).Verdict).To(Equal(reports.Certified)) },
		Entry("with a known trouble at another point", breaking("send/short/direct/close-after@upload.u3.a1+crash-before-park", doubled)),
		Entry("with a known cause in another random plan, whatever follows from it", breaking("random/9", doubled, misrouted)),
		Entry("whose seed does not draw a known random failure", reseeded, passing("random/7")),
		Entry("with a flaky cause anywhere", breaking("live/card/room/clean", raced)),
		Entry("that is partial, and shows nothing", partly, passing(crashed), cardsAre(reports.StateNotTested), mediaIs(reports.NotShown, "")),
		Entry("that is thorough, and finds more cases of a known cause", thoroughly, breaking("send/card/room/cut-body@post", doubled)),
		Entry("whose guarantee is stronger", mediaIs(reports.ExactlyOnce, "")),
		Entry("in which a known failure takes a guarantee along", mediaIs(reports.None, "delivery.no-loss is broken")),
		Entry("by a release that words a cause a little otherwise", byRelease("0.3.0"), causeIs("the SDK retries a write request")),
		Entry("that skips a known story for a hang", passing(crashed), func(r *reports.Report) {
			r.Cases = append(r.Cases, reports.Case{ID: "send/short/room/hang@post", Status: reports.Skipped, Hung: true})
		}),
	)

	DescribeTable("fails a run",
		func(kind reports.ChangeKind, text string, edits ...edit) {
			report := held(kept, accepted(edits...))
			Expect(report.Verdict).To(Equal(reports.Broken))
			Expect(report.Gate.Changes[0]).To(And(change(kind, text), HaveField("Fails", true)))
			Expect(report.Gate.Update).To(Equal("update"))
		},
		Entry("with a new cause", reports.NewFailure, "routing.thread breaks in send/card/room/clean", partly, breaking("send/card/room/clean", misrouted)),
		Entry("with a new cause in a random plan", reports.NewFailure, "routing.thread", reseeded, breaking("random/9", misrouted, doubled)),
		Entry("with a known cause in another story", reports.NewFailure, "also breaks in send/card/room", breaking("send/card/room/close-after@post", doubled)),
		Entry("with a known cause under another trouble", reports.NewFailure, "also breaks under 5xx-after", breaking("send/short/room/5xx-after@post", doubled)),
		Entry("with a cause that only reads like a known one", reports.NewFailure, "a write request", causeIs("the SDK retries a write request")),
		Entry("with another cause of a known rule, by another release", reports.NewFailure, "keys", byRelease("0.3.0"), causeIs("keys are forgotten")),
		Entry("that lost a capability", reports.LostCapability, "cards was proven, and is now not declared", partly, cardsAre(reports.StateNotDeclared)),
		Entry("that no longer proves one", reports.LostCapability, "not tested", cardsAre(reports.StateNotTested)),
		Entry("that trades one guarantee for another", reports.WeakerGuarantee, "media was at-most-once, and is now at-least-once", mediaIs(reports.AtLeastOnce, "")),
		Entry("that no longer hides its notices", reports.WeakerGuarantee, "origin was registry", func(r *reports.Report) { r.Certificate.Origin = "none" }),
		Entry("in which a known failure passes", reports.Mended, "now passes: the SDK retries", passing(lostAnswer), passing(crashed)),
		Entry("in which it passes in one story", reports.Mended, "now passes in send/short/room, and under crash", passing(crashed)),
		Entry("in which a known random plan passes", reports.Mended, "delivery.no-loss", passing("random/7")),
	)

	It("files a case that also fails in a new way under that", func() {
		report := held(kept, accepted(breaking(crashed, doubled, misrouted)))
		Expect(report.Failures[0]).To(And(HaveField("Violation", misrouted), HaveField("Known", false), HaveField("Also", ConsistOf(doubled))))
		Expect(report.Summary).To(And(HaveField("Failed", 1), HaveField("Known", 2)))
	})

	It("does not call a failure mended that a new one may hide", func() {
		report := held(kept, accepted(breaking(crashed, misrouted)))
		Expect(report.Gate.Changes).To(ConsistOf(change(reports.NewFailure, "routing.thread")))
	})

	It("gives no verdict beside an inconclusive case, and is not updated", func() {
		path := fileWith(contentOf(keptBaseline))
		report := held(conformance.Gate{Baseline: path, UpdateBaseline: true}, accepted(inconclusive, passing(crashed)))
		Expect(report.Verdict).To(Equal(reports.NoVerdict))
		Expect(report.Gate.Changes).To(ConsistOf(change(reports.Note, "not updated")))
		Expect(contentOf(path)).To(Equal(contentOf(keptBaseline)))
	})

	It("does not excuse a requirement, and stays in force when one is added", func() {
		report := held(conformance.Gate{Require: []string{"media=exactly-once"}}, held(kept, accepted(passing(crashed))))
		Expect(report.Gate.Changes).To(HaveExactElements(change(reports.Mended, "room"), change(reports.UnmetRequirement, "media")))
	})

	DescribeTable("is updated so that the same run passes, and changes only by",
		func(old, now string, edits ...edit) {
			gate := conformance.Gate{Baseline: fileWith(contentOf(keptBaseline)), UpdateBaseline: true}
			Expect(held(gate, accepted(edits...)).Verdict).To(Equal(reports.Certified))
			Expect(contentOf(gate.Baseline)).To(Equal(strings.Replace(contentOf(keptBaseline), old, now, 1)))
			gate.UpdateBaseline = false
			Expect(held(gate, accepted(edits...)).Gate.Changes).To(BeEmpty())
		},
		Entry("nothing, for the same failures", "", ""),
		Entry("nothing, for another seed", "", "", reseeded, passing("random/7"), breaking("random/8", dropped)),
		Entry("a line for a new story", `"send/short/direct",`, "\"send/card/room\",\n        \"send/short/direct\",", breaking("send/card/room/close-after@post", doubled)),
		Entry("a weaker guarantee", "at-most-once", "at-least-once", mediaIs(reports.AtLeastOnce, "")),
	)

	It("keeps the reason of a cause that is reworded", func() {
		path := fileWith(contentOf(keptBaseline))
		held(conformance.Gate{Baseline: path, UpdateBaseline: true}, accepted(byRelease("0.3.0"), causeIs("the SDK retries a write request")))
		Expect(contentOf(path)).To(MatchRegexp(`a write request",\s+"reason": "until`))
	})

	It("knows a hang wherever it shows", func() {
		hangingIn := func(id string) edit {
			return func(r *reports.Report) { breaking(id, misrouted)(r); r.Cases[len(r.Cases)-1].Hung = true }
		}
		path := fileWith("")
		held(conformance.Gate{Baseline: path, UpdateBaseline: true}, accepted(hangingIn("send/card/room/portal@post")))
		Expect(held(conformance.Gate{Baseline: path}, accepted(hangingIn("send/file/room/portal@post"))).Verdict).To(Equal(reports.Certified))
	})
})
