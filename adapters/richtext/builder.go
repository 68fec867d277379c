package richtext

import "strings"

// builder collects text, and joins neighbours that look the same into one span.
type builder struct {
	done Text
	look Span
	open strings.Builder
	// gap waits for more text, so that an empty block leaves no blank lines.
	gap Span
}

func (s Span) with(style Style) Span {
	s.Style |= style
	return s
}

func (b *builder) separate(gap string, look Span) {
	if b.open.Len() > 0 {
		b.gap = Span{Text: gap, Style: look.Style}
	}
}

func (b *builder) write(text string, look Span) {
	if text == "" {
		return
	}
	if gap := b.gap; gap.Text != "" {
		b.gap = Span{}
		b.write(gap.Text, Span{Style: gap.Style})
	}
	if look != b.look {
		b.finish()
		b.look = look
	}
	b.open.WriteString(text)
}

// finish closes the open span, and returns all that was written.
func (b *builder) finish() Text {
	if b.open.Len() > 0 {
		span := b.look
		span.Text = b.open.String()
		b.done = append(b.done, span)
		b.open.Reset()
	}
	return b.done
}
