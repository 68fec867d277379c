package richtext_test

import (
	"fmt"
	"unicode/utf8"

	"github.com/conform/conform/adapters/richtext"
)

func Example() {
	text := richtext.Markdown("**The build passed, and 1 < 2 still holds.** See [the log](https://example.org/7).")
	fits := func(chunk richtext.Text) bool { return utf8.RuneCountInString(chunk.Plain()) <= 36 }

	for _, chunk := range text.Split(fits) {
		fmt.Printf("%q\n", chunk.HTML("\n"))
	}
	fmt.Println(text.Plain())
	// Output:
	// "<b>The build passed, and 1 &lt; 2 still </b>"
	// "<b>holds.</b> See "
	// "<a href=\"https://example.org/7\">the log</a>."
	// The build passed, and 1 < 2 still holds. See the log (https://example.org/7).
}
