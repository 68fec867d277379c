package irc_test

import (
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/conform/conform/fakeplatforms/internal/rig"
)

func TestIRC(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "IRC")
}

// exchange writes the lines, and gives all that the server says before the answer to a PING
// behind them, or before it hangs up.
func exchange(client *rig.Lines, lines ...string) (answers []string) {
	GinkgoHelper()
	client.Write(strings.Join(append(lines, "PING :end"), "\r\n"))
	for {
		line, err := client.Try()
		if err != nil {
			return append(answers, "(closed)")
		} else if strings.Contains(line, " PONG ") && strings.HasSuffix(line, "end") {
			return answers
		}
		answers = append(answers, line)
	}
}

func registration(password, nick string) []string {
	return []string{"PASS " + password, "NICK " + nick, "USER " + nick + " 0 * :A bot"}
}
