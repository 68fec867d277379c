package scenarios_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/conform/conform/fakeplatforms/qa"
	"github.com/conform/conform/fakeplatforms/slack"
	"github.com/conform/conform/lifecycle"
	"github.com/conform/conform/scenarios"
)

func idsOf(cases []scenarios.Case) (ids []string) {
	for _, c := range cases {
		ids = append(ids, c.Plan.ID)
	}
	return ids
}

func named(cases []scenarios.Case, id string) scenarios.Case {
	GinkgoHelper()
	i := slices.Index(idsOf(cases), id)
	Expect(i).NotTo(Equal(-1), id)
	return cases[i]
}

var _ = Describe("the stories", func() {
	var options scenarios.Options
	BeforeEach(func() { options = scenarios.Options{Profile: qa.Dialect{}.Profile()} })

	It("pair every shape with every route", func() {
		ids := idsOf(scenarios.Stories(options))
		for _, shape := range scenarios.Tables() {
			for _, route := range scenarios.Tables() {
				if shape.Table == "shape" && route.Table == "route" && shape.Name != "past-platform-limit" && route.Name != "own-chat" && route.Name != "direct-reply" {
					Expect(ids).To(ContainElement("send/" + shape.Name + "/" + route.Name + "/clean"))
				}
			}
		}
	})

	DescribeTable("are left out only for a focus that none of their cases can match",
		func(focus string, needed bool) {
			story := named(scenarios.Stories(options), "send/short/direct/clean")
			Expect(story.MayLeadTo("", regexp.MustCompile(focus))).To(Equal(needed))
		},
		Entry(nil, "crash", true), Entry(nil, "^send/", true), Entry(nil, "^send/short/direct/crash.*a1$", true),
		Entry(nil, `^(inbound|send)/\w+/direct/close`, true), Entry(nil, "^inbound/|hang", true), Entry(nil, "(?i)^SEND/.*hang", true),
		Entry(nil, "^inbound/", false), Entry(nil, "^(inbound|mention)/", false), Entry(nil, `^\w+/(image|file)/`, false),
		Entry(nil, `^send/\w+/thread/`, false),
	)

	It("keep to direct chats for a bridge that knows no rooms", func() {
		options.Adapter.NotDriven = map[string]string{"rooms": "it knows none"}
		Expect(idsOf(scenarios.Stories(options))).To(And(ContainElement("send/short/direct/clean"), Not(ContainElement(MatchRegexp("/(room|thread|reply)/")))))
	})

	It("take their markers from the seed, and not their ids or lengths", func() {
		first := scenarios.Stories(options)
		options.Seed = 7
		second := scenarios.Stories(options)
		Expect(idsOf(second)).To(Equal(idsOf(first)))
		for i := range first {
			if len(first[i].Plan.Steps[0].Payloads) == 0 {
				continue
			}
			before, after := first[i].Plan.Steps[0].Payloads[0].Text, second[i].Plan.Steps[0].Payloads[0].Text
			Expect(after).To(HaveLen(len(before)))
			if before != "" {
				Expect(after).NotTo(Equal(before))
			}
		}
	})

	It("give each stretch of a payload a marker of its own, inside what must show", func() {
		for _, story := range scenarios.Stories(options) {
			for _, payload := range story.Plan.Steps[0].Payloads {
				markers := slices.Sorted(scenarios.Markers(strings.Join(payload.Shows, " ")))
				Expect(slices.Compact(slices.Clone(markers))).To(Equal(markers), story.Plan.ID)
				if payload.Card == nil {
					Expect(slices.Sorted(scenarios.Markers(payload.Text))).To(Equal(markers), story.Plan.ID)
				}
			}
		}
	})

	DescribeTable("size their text by the smaller of the adapter's limit and the platform's",
		func(declared, limit int) {
			options.Adapter.Capabilities.Text.MaxLength = declared
			stories := scenarios.Stories(options)
			length := func(id string) int { return utf8.RuneCountInString(named(stories, id).Plan.Steps[0].Payloads[0].Text) }
			Expect(length("send/at-limit/direct/clean")).To(Equal(limit))
			Expect(length("send/past-limit/direct/clean")).To(Equal(limit + 1))
		},
		Entry("with none declared", 0, 2000),
		Entry("with a lower one", 777, 777),
		Entry("with a higher one", 5000, 2000),
	)

	It("try text past the platform's limit, however little the adapter declares", func() {
		options.Adapter.Capabilities.Text.MaxLength = 200
		story := named(scenarios.Stories(options), "send/past-platform-limit/direct/clean")
		Expect(story.Missing).To(BeNil())
		Expect(story.Plan.Steps[0].Payloads[0].Text).To(HaveLen(options.Profile.TextOverflow))
	})

	It("skip what the adapter does not declare, and say what is missing", func() {
		Expect(named(scenarios.Stories(options), "send/image/direct/clean").Missing).To(Equal(scenarios.Upload))
	})

	It("leave out what the platform cannot do, whatever is declared", func() {
		options.Profile = slack.Dialect{}.Profile()
		options.Adapter.Capabilities.Delivery.Silent = true
		Expect(idsOf(scenarios.Stories(options))).NotTo(ContainElement(ContainSubstring("silent")))
	})
})

func ExampleStories() {
	stories := scenarios.Stories(scenarios.Options{Profile: qa.Dialect{}.Profile(), Adapter: lifecycle.Description{Name: "plain"}})
	for _, story := range stories[:3] {
		if story.Missing != nil {
			fmt.Println(story.Plan.ID, "needs", story.Missing.Name)
		} else {
			fmt.Println(story.Plan.ID)
		}
	}
	// Output:
	// send/short/direct/clean
	// send/short/room/clean
	// send/short/thread/clean needs threads.topic/nativeThread
}
