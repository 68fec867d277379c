package richtext

import "unicode/utf16"

// FitsIn holds each form in which a text may be sent to a limit. Size is how the platform
// counts: [Bytes], [UTF16] or utf8.RuneCountInString.
func FitsIn(limit int, size func(string) int, forms ...func(Text) string) Fits {
	return func(text Text) bool {
		for _, form := range forms {
			if size(form(text)) > limit {
				return false
			}
		}
		return true
	}
}

// Bytes is the size of a text in UTF-8.
func Bytes(text string) int { return len(text) }

// UTF16 is the size of a text in UTF-16 code units.
func UTF16(text string) (units int) {
	for _, r := range text {
		units += utf16.RuneLen(r)
	}
	return units
}
