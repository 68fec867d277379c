package scenarios

import (
	"fmt"
	"strings"

	"github.com/conform/conform/crashsim"
	"github.com/conform/conform/lifecycle"
)

type payloads = []crashsim.Payload

// shape is a kind of content.
type shape struct {
	name  string
	about string
	needs []*Capability
	// long shapes pass the limit. An adapter that does not chunk may refuse them.
	long bool
	// probing shapes meet every fault at their first, a middle and their last
	// request. The others meet each fault once.
	probing bool
	write   func(w *writer) payloads
}

const link = "https://shop.example.test/orders?id=17&view=full"

func (w *writer) markdown() crashsim.Payload {
	return w.template("«{} Your order is» **«on its way {}»** «and» _«should come soon»_«, see» [«the order page»]("+link+") «for more.»\n\n"+
		"- «first {} run» `«a < b && c»`\n- «second {} holds if 1 < 2 & 3 > 2»\n\n"+
		"```go\n«if late && days > 3 {\n    refund() // {}\n}»\n```\n\n«That is all. {}»", link)
}

// shapes is in order of size, so that a failure is shown by its simplest case.
var shapes = []*shape{
	{name: "short", about: "one line of plain text", probing: true, write: func(w *writer) payloads { return payloads{plain(w.short())} }},
	{name: "notice", about: "a gateway's failure notice", write: func(w *writer) payloads {
		notice := plain(w.marker() + " Something went wrong before I could answer. " + w.marker())
		notice.Notice = true
		return payloads{notice}
	}},
	{name: "plain-markup", about: "plain text full of markup and mentions", write: func(w *writer) payloads {
		return payloads{plain(w.marker() + " *stars* _under_ ~tilde~ `ticks` **double** [label](https://example.test/a)\n" +
			reserved + " x < y && y > z C:\\new\\table 100% \"quoted\" é\n" +
			"# 1.5+2=3.5! {braces} |pipe| <!channel> <@U0123ABCD> @everyone @room @here\n    indented\nPART #room " + w.marker())}
	}},
	{name: "plain-tags", about: "plain text that would be valid as markup", write: func(w *writer) payloads {
		return payloads{plain(w.marker() + " Type *this* or _that_ or " + wellFormed + " " + w.marker())}
	}},
	{name: "several", about: "three payloads in one message", probing: true, write: func(w *writer) payloads {
		return payloads{plain(w.short()), plain(w.short()), plain(w.short())}
	}},
	{name: "same-twice", about: "two payloads with the same text", write: func(w *writer) payloads {
		twin := plain(w.short())
		return payloads{twin, twin}
	}},
	{name: "markdown", about: "markdown with emphasis, a link, a list and code", needs: []*Capability{Markdown}, write: func(w *writer) payloads {
		return payloads{w.markdown()}
	}},
	{name: "stray-markdown", about: "markdown that a platform refuses unless it is escaped", needs: []*Capability{Markdown}, write: func(w *writer) payloads {
		return payloads{w.template("«{} The file order_list_v2.txt holds 2 * 3 = 6 rows (or so)! See [page 4, where a < b & c.» <!channel> «Thanks. {}»")}
	}},
	{name: "several-markdown", about: "markdown among plain payloads", needs: []*Capability{Markdown}, write: func(w *writer) payloads {
		return payloads{plain(w.short()), w.markdown(), w.template("«{} And» **«one more»** «thing. {}»"), plain(w.short())}
	}},
	{name: "card", about: "a card with buttons", needs: []*Capability{Cards}, write: func(w *writer) payloads {
		card := &lifecycle.Card{Title: w.marker() + " Order 17", Text: "Is it so that " + reserved + " " + w.marker(), Buttons: []lifecycle.Button{
			{Label: "Confirm " + w.marker(), Value: "confirm"}, {Label: "Open " + w.marker(), URL: link},
		}}
		shows := []string{card.Title, card.Text, card.Buttons[0].Label, card.Buttons[1].Label}
		return payloads{{Card: card, Shows: shows, Links: []string{link}}}
	}},
	{name: "image", about: "an image with a caption", needs: []*Capability{Upload}, probing: true, write: func(w *writer) payloads {
		return payloads{w.captioned(w.image(1))}
	}},
	{name: "bare-image", about: "an image with no text", needs: []*Capability{Upload}, write: func(w *writer) payloads {
		return payloads{{Files: []crashsim.File{w.image(1)}}}
	}},
	{name: "file", about: "a binary file with a caption", needs: []*Capability{Upload}, write: func(w *writer) payloads {
		payload := plain(w.marker() + " Here it is: " + wellFormed + " " + w.marker())
		payload.Files = []crashsim.File{w.file(70_000)}
		return payloads{payload}
	}},
	{name: "voice", about: "a voice note with a caption", needs: []*Capability{Voice}, write: func(w *writer) payloads {
		return payloads{w.captioned(w.voice())}
	}},
	{name: "remote-image", about: "an image given by URL", needs: []*Capability{RemoteURL}, write: func(w *writer) payloads {
		return payloads{w.captioned(remote(w.image(1)))}
	}},
	{name: "three-images", about: "three images in one payload", needs: []*Capability{Upload}, write: func(w *writer) payloads {
		return payloads{w.captioned(w.image(1), w.image(2), w.image(3))}
	}},
	{name: "three-remote-images", about: "three images given by URL, in one payload", needs: []*Capability{RemoteURL}, write: func(w *writer) payloads {
		return payloads{w.captioned(remote(w.image(1)), remote(w.image(2)), remote(w.image(3)))}
	}},
	{name: "mixed", about: "text, a file and more text", needs: []*Capability{Upload}, write: func(w *writer) payloads {
		return payloads{plain(w.short()), w.captioned(w.file(1500)), plain(w.short())}
	}},
	{name: "image-long-caption", about: "an image with a caption past its limit", needs: []*Capability{Upload}, long: true, probing: true,
		write: func(w *writer) payloads { return payloads{w.overCaptioned(w.image(1))} }},
	{name: "file-long-caption", about: "a file with a caption past its limit", needs: []*Capability{Upload}, long: true,
		write: func(w *writer) payloads { return payloads{w.overCaptioned(w.file(1500))} }},
	{name: "voice-long-caption", about: "a voice note with a caption past its limit", needs: []*Capability{Voice}, long: true,
		write: func(w *writer) payloads { return payloads{w.overCaptioned(w.voice())} }},
	{name: "at-limit", about: "text of exactly the adapter's limit", write: func(w *writer) payloads {
		return payloads{plain(w.prose(w.limit))}
	}},
	{name: "past-limit", about: "text one character past the adapter's limit", long: true, write: func(w *writer) payloads {
		return payloads{plain(w.prose(w.limit + 1))}
	}},
	{name: "long-text", about: "three messages' worth of prose", long: true, probing: true, write: func(w *writer) payloads {
		return payloads{plain(w.prose(w.limit * 23 / 10))}
	}},
	{name: "long-word", about: "long text with nowhere to split", long: true, write: func(w *writer) payloads {
		return payloads{plain(w.fill(w.limit*12/10, "", strings.Repeat("abcdefghijklm", 9)))}
	}},
	{name: "long-symbols", about: "long text that grows when it is escaped", long: true, write: func(w *writer) payloads {
		return payloads{plain(w.fill(w.limit*12/10, " ", strings.Repeat("a&b<c>d\"e ", 12)))}
	}},
	{name: "long-cjk", about: "long text of three-byte characters", long: true, write: func(w *writer) payloads {
		return payloads{plain(w.fill(w.limit*12/10, "", strings.Repeat("包裹今天早上已经发出，周末之前送到。", 9)))}
	}},
	{name: "long-emoji", about: "long runs of emoji, so that a blind cut falls inside one", long: true, write: func(w *writer) payloads {
		run := strings.Repeat("😀🎉🚚📦🌍", 61)
		return payloads{plain(w.fill(w.limit*11/10, "", run)), plain("x" + w.fill(w.limit*6/10, "", run))}
	}},
	{name: "long-graphemes", about: "long text of emoji that are several characters each", long: true, write: func(w *writer) payloads {
		return payloads{plain(w.fill(w.limit*12/10, "", strings.Repeat("👩\u200d👩\u200d👧\u200d👦", 29)))}
	}},
	{name: "long-links", about: "long text that is mostly links", long: true, write: func(w *writer) payloads {
		var links []string
		for range w.limit/70 + 1 {
			links = append(links, fmt.Sprintf("https://shop.example.test/orders/%s/items/parcels/tracking/history/latest", w.marker()))
		}
		payload := plain(strings.Join(links, " "))
		payload.Unbroken = links
		return payloads{payload}
	}},
	{name: "long-fence", about: "markdown with a code block longer than a message", needs: []*Capability{Markdown}, long: true, write: func(w *writer) payloads {
		const line = "«if count < limit && !done { total += price(items[count]) } // {}»\n"
		return payloads{w.template("**«The fix {}»**\n\n```go\n" + strings.Repeat(line, w.repeats(line, 14)) + "```\n\n«Try that. {}»")}
	}},
	{name: "tight-fence", about: "a long code block of tiny lines, so that every chunk ends at the limit", needs: []*Capability{Markdown}, long: true,
		write: func(w *writer) payloads {
			lines := "«{}\n" + strings.Repeat("7\n", 60) + "»"
			return payloads{w.template("```\n" + strings.Repeat(lines, w.repeats(lines, 12)) + "```")}
		}},
	{name: "many-fences", about: "long markdown of short code blocks", needs: []*Capability{Markdown}, long: true, write: func(w *writer) payloads {
		block := "**«Step {}»**\n\n```\n«" + strings.Repeat("order.items = append(order.items, {})\n", 3) + "»```\n\n"
		payload := w.template(strings.Repeat(block, w.repeats(block, 14)) + "«Done. {}»")
		payload.Unbroken = payload.Shows
		return payloads{payload}
	}},
}

// overflow is tried once, where the adapter's limit is so far under the platform's
// that no other shape would show whether the adapter keeps to it.
var overflow = &shape{name: "past-platform-limit", about: "text that no message on the platform holds", long: true,
	write: func(w *writer) payloads { return payloads{plain(w.prose(w.profile.TextOverflow))} }}
