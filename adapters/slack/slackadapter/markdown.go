package slackadapter

import (
	"regexp"
	"slices"
	"strings"

	"github.com/conform/conform/adapters/richtext"
	"github.com/conform/conform/lifecycle"
)

var (
	punctuation = regexp.MustCompile("[\\\\`*_{}\\[\\]()#+\\-.!&;~|=]")
	indent      = regexp.MustCompile(`(?m)^[ \t]`)
	angles      = strings.NewReplacer("<", "&lt;", ">", "&gt;")
	mentions    = strings.NewReplacer("<!", "&lt;!", "<@", "&lt;@", "<#", "&lt;#")
	blanks      = strings.NewReplacer(" ", "&#32;", "\t", "&#9;")
)

// draft is the text of a stream, which Slack always reads as Markdown.
type draft struct {
	text       string
	isMarkdown bool
}

func draftOf(request lifecycle.StreamRequest) draft {
	payloads := request.Message.Payloads
	return draft{request.Text, len(payloads) > 0 && payloads[0].Format == lifecycle.Markdown}
}

// source is the draft as Markdown that mentions no one. The source of a longer text
// continues that of a shorter one.
func (d draft) source() string {
	if d.isMarkdown {
		// Only the next character says whether a last "<" starts a mention.
		return mentions.Replace(strings.TrimSuffix(d.text, "<"))
	}
	return indent.ReplaceAllStringFunc(angles.Replace(punctuation.ReplaceAllString(d.text, `\$0`)), blanks.Replace)
}

// showsFaithfully is false where the source reads otherwise than the text, as when
// Markdown folds blank lines or an escape stands in code.
func (d draft) showsFaithfully() bool {
	meant := richtext.Literal(d.text)
	if d.isMarkdown {
		meant = richtext.Markdown(d.text)
	}
	return slices.Equal(richtext.Markdown(d.source()), meant)
}
