package discordadapter

import (
	"regexp"
	"strings"

	"github.com/conform/conform/adapters/richtext"
)

const (
	fence = "```"
	// joint is invisible, and keeps two markers from being read as one.
	joint = "\u200b"
	// urlEnd is invisible too, and counts as the space that ends a URL.
	urlEnd = "\ufeff"

	notInURL = `\s\pZ<` + urlEnd
	afterURL = `.,:;"')\]`
	bareURL  = `https?://[^` + notInURL + `]+[^` + notInURL + afterURL + `][` + afterURL + `]*`
)

var (
	// special finds a URL, or else text whose last character could be markup: anywhere, or
	// only at the start of a line.
	special = regexp.MustCompile(`(?m)` + bareURL + `<?|[\\*_~|<\[\]` + "`" + `]|^ *(?:[>#-]|\d+\.)`)
	// inTarget keeps a link's target from ending early.
	inTarget = strings.NewReplacer("(", "%28", ")", "%29", "<", "%3C", ">", "%3E", `\`, "%5C")
)

// escape makes text show as typed. In a URL there is no markup, and a backslash would show.
func escape(text string) string {
	return special.ReplaceAllStringFunc(text, func(match string) string {
		if strings.HasPrefix(match, "http") {
			return strings.Replace(match, "<", urlEnd+`\<`, 1)
		}
		return match[:len(match)-1] + `\` + match[len(match)-1:]
	})
}

// markdown writes text in Discord's markdown. A chunk of a code block has fences of its own.
func markdown(text richtext.Text) string {
	var out strings.Builder
	for quoted, stretch := range text.Quotes() {
		written := withLinks(stretch)
		// After a list's bullet, the mark would show as typed.
		if quoted && (out.Len() == 0 || strings.HasSuffix(out.String(), "\n")) {
			lines := strings.TrimRight(written, "\n")
			written = "> " + strings.ReplaceAll(lines, "\n", "\n> ") + written[len(lines):]
		}
		out.WriteString(written)
	}
	return out.String()
}

func withLinks(text richtext.Text) string {
	var out strings.Builder
	for url, label := range text.Links() {
		switch written := withStyles(label); {
		case url == "":
			out.WriteString(written)
		// Discord masks only web links, and none with a label that could pass for another.
		case strings.HasPrefix(url, "http") && !strings.Contains(written, "://"):
			out.WriteString("[" + strings.ReplaceAll(written, "\n", " ") + "](" + inTarget.Replace(url) + ")")
		default:
			out.WriteString(written + escape(" ("+url+")"))
		}
	}
	return out.String()
}

func withStyles(spans richtext.Text) string {
	var out strings.Builder
	for _, span := range spans {
		written := styled(span)
		if so := out.String(); so != "" && strings.ContainsAny(written[:1], "*~`") && so[len(so)-1] == written[0] {
			out.WriteString(joint)
		}
		out.WriteString(written)
	}
	return out.String()
}

func styled(span richtext.Span) string {
	if span.Style.Has(richtext.CodeBlock) {
		return fence + span.Language + "\n" + apart(span.Text) + "\n" + fence
	}
	words := strings.TrimSpace(span.Text)
	if words == "" {
		return span.Text
	}
	before, after, _ := strings.Cut(span.Text, words)
	switch {
	case !span.Style.Has(richtext.Code):
		words = escape(words)
	case strings.Contains(words, "`"):
		words = "`` " + apart(words) + " ``"
	default:
		words = "`" + words + "`"
	}
	for _, each := range []struct {
		style  richtext.Style
		marker string
	}{{richtext.Strike, "~~"}, {richtext.Italic, "*"}, {richtext.Bold, "**"}} {
		if span.Style.Has(each.style) {
			words = each.marker + words + each.marker
		}
	}
	return before + words + after
}

// apart keeps the backticks in code from ending it. A backslash does nothing there.
func apart(code string) string {
	for strings.Contains(code, "``") {
		code = strings.ReplaceAll(code, "``", "`"+joint+"`")
	}
	return code
}
