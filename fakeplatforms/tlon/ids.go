package tlon

import (
	"math/big"
	"regexp"
	"strings"
	"time"
)

// These are some of the syllables of Urbit's names, of which any prefix and suffix make a word.
var (
	prefixes = strings.Fields("mar bin wan sam lit sig hid fid lis sog dir wac sab wis sib rig")
	suffixes = strings.Fields("nec bud wes sev per sut let ful pen syt dur wep ser wyl sun ryp")
)

// shipOf gives a moon's name.
func shipOf(serial int64) string {
	words := make([]string, 4)
	for i := range words {
		words[i] = prefixes[serial&15] + suffixes[serial>>4&15]
		serial >>= 8
	}
	return "~" + strings.Join(words, "-")
}

var unixEpoch, _ = new(big.Int).SetString("170141184475152167957503069145530368000", 10)

// dateOf gives Urbit's time, in which a second is 2^64, as plain digits. The serial goes into
// bits that are finer than any clock.
func dateOf(at time.Time, serial int) string {
	date := new(big.Int).Lsh(big.NewInt(at.UnixNano()), 64)
	date.Div(date, big.NewInt(int64(time.Second)))
	return date.Add(date, unixEpoch).Add(date, big.NewInt(int64(serial))).String()
}

// dotted groups the 39 digits of a date in threes.
func dotted(digits string) string {
	var groups []string
	for ; len(digits) > 3; digits = digits[3:] {
		groups = append(groups, digits[:3])
	}
	return strings.Join(append(groups, digits), ".")
}

// The ship reads a number only with its dots.
const number = `\d{1,3}(?:\.\d{3})*`

var (
	postID = regexp.MustCompile(`^` + number + `$`)
	writID = regexp.MustCompile(`^~[a-z-]+/` + number + `$`)
)

func undotted(id string) string { return strings.ReplaceAll(id, ".", "") }
