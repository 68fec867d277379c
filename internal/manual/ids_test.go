package manual_test

import (
	"encoding/json"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/conform/conform/conformance/rules"
	"github.com/conform/conform/fakeplatforms/registry"
	"github.com/conform/conform/internal/manual"
	"github.com/conform/conform/lifecycle"
	"github.com/conform/conform/scenarios"
)

var (
	// caseID has the story, and any troubles. An id with a placeholder or a * is none.
	caseID = regexp.MustCompile(`^([a-z-]+/[a-z-]+/[a-z-]+)/(clean|crash-[\w.+@-]*\w|[a-z0-9-]+@[\w.+@-]+)$`)
	ruleID = regexp.MustCompile(`^([a-z]+)\.[a-z-]+$`)
)

func wordsOf(page manual.Page) []string {
	text := slices.Clone(page.Spans)
	for _, block := range page.Blocks {
		text = append(text, block.Text)
	}
	return strings.Fields(strings.Join(text, " "))
}

// catalogue holds the stories and the faults of all the platforms.
var catalogue = sync.OnceValue(func() map[string]bool {
	names := map[string]bool{}
	for _, entry := range scenarios.Tables() {
		names[entry.Name] = entry.Table == "fault"
	}
	// A story about tags is left out for any other adapter, and not just skipped.
	adapter := lifecycle.Description{Capabilities: lifecycle.Capabilities{Origin: lifecycle.OriginNative}}
	for _, dialect := range registry.All() {
		for _, story := range scenarios.Stories(scenarios.Options{Adapter: adapter, Profile: dialect.Profile()}) {
			names[path.Dir(story.Plan.ID)] = true
		}
		for _, refusal := range dialect.Profile().Refusals {
			names["error-"+refusal.Name] = true
		}
	}
	return names
})

// unknownCases does not judge points, or a whole bot's cases: only a run shows those.
var unknownCases check = func(page manual.Page) (unknown []string) {
	for _, word := range wordsOf(page) {
		id := caseID.FindStringSubmatch(strings.TrimPrefix(word, "parity/"))
		if id == nil || strings.HasPrefix(word, "bot") && !strings.HasPrefix(word, "bots-") {
			continue
		}
		known := catalogue()[id[1]]
		for trouble := range strings.SplitSeq(id[2], "+") {
			fault, _, placed := strings.Cut(trouble, "@")
			known = known && (!placed || catalogue()[fault])
		}
		if !known {
			unknown = append(unknown, word)
		}
	}
	return unknown
}

// unknownRules looks at what starts as a rule's id does, and is no file and no name in the protocol.
var unknownRules check = func(page manual.Page) (unknown []string) {
	schema, err := fs.ReadFile(tree, "protocol/schema.json")
	Expect(err).NotTo(HaveOccurred())
	for _, word := range wordsOf(page) {
		word = strings.TrimRight(word, ":,")
		id := ruleID.FindStringSubmatch(word)
		if id == nil || !slices.ContainsFunc(rules.All(), func(r *rules.Rule) bool { return strings.HasPrefix(r.ID, id[1]+".") }) {
			continue
		}
		ofProtocol := isCapability(word) || strings.Contains(string(schema), `"`+word) || word == "reconcile.partial"
		if rules.Find(word) == nil && !ofProtocol && path.Ext(word) != ".go" {
			unknown = append(unknown, word)
		}
	}
	return unknown
}

func isCapability(name string) bool {
	group, field, _ := strings.Cut(name, ".")
	decoder := json.NewDecoder(strings.NewReader(`{"` + group + `":{"` + field + `":true}}`))
	decoder.DisallowUnknownFields()
	return decoder.Decode(&lifecycle.Capabilities{}) == nil
}

var _ = Describe("ids", func() {
	It("of cases name a story and faults that some platform has", func() {
		Expect(unknownCases.onEveryPage()).To(BeEmpty())
	})

	It("of rules exist", func() {
		Expect(unknownRules.onEveryPage()).To(BeEmpty())
	})

	It("are found when misspelt", func() {
		const text = "`send/short/direct/5xx-after@post.u0.a1` `send/brief/direct/clean` `send/short/direct/6xx@post.u0.a1`" +
			" `delivery.no-loss` `delivery.direct` `live.begin` `delivery.no-losses`"
		Expect(unknownCases.on(text)).To(Equal([]string{"send/brief/direct/clean", "send/short/direct/6xx@post.u0.a1"}))
		Expect(unknownRules.on(text)).To(Equal([]string{"delivery.no-losses"}))
	})
})
