package launcher

import (
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"golang.org/x/text/encoding/unicode"
)

const tidy = `platform: slack
command:
  - python3
  - café.py
env:
  LEVEL: debug
config:
  retries: 0
`

func read(text string) (manifest, error) {
	write(manifestName, text)
	return readManifest(manifestName)
}

func mustRead(text string) manifest {
	GinkgoHelper()
	m, err := read(text)
	Expect(err).NotTo(HaveOccurred())
	return m
}

func utf16(order unicode.Endianness) string {
	text, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(tidy)
	return text
}

func retyped(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(tidy) }

func nestedMaps(depth int) (text string) {
	for i := range depth {
		text += strings.Repeat(" ", i+1) + "a:\n"
	}
	return "config:\n" + text
}

var _ = Describe("A manifest", func() {
	DescribeTable("reads the same",
		func(text string) {
			Expect(mustRead(text)).To(Equal(manifest{
				path: manifestName, platform: "slack", command: []string{"python3", "café.py"},
				env: []string{"LEVEL=debug"}, config: []byte(`{"retries":0}`),
			}))
		},
		Entry("when tidy", tidy),
		Entry("with a byte order mark", "\ufeff"+tidy),
		Entry("in little-endian UTF-16", utf16(unicode.LittleEndian)),
		Entry("in big-endian UTF-16", utf16(unicode.BigEndian)),
		Entry("with CRLF", retyped("\n", "\r\n")),
		Entry("with CR", retyped("\n", "\r")),
		Entry("with no last line end", strings.TrimSpace(tidy)),
		Entry("with keys and the platform in any letter case", retyped("platform", "Platform", "command", "COMMAND", "slack", "Slack")),
		Entry("with blank lines", "\n"+retyped("\n", "\n\n  \n")),
		Entry("with comments", "# mine\n"+retyped("\n", " # why\n# more\n")),
		Entry("with tabs after colons and at line ends", retyped(": ", ":\t", "\n", "\t\n")),
		Entry("with tabs on blank lines and before comments", retyped("\n", "\n\t\n\t# note\n")),
		Entry("between document markers", "%YAML 1.2\n---\n"+tidy+"...\n"),
		Entry("before an empty document", "---\n"+tidy+"---\n# end\n"),
		Entry("with keys left empty", "build:\n"+tidy+"capabilities:\n"),
		Entry("as JSON", `{"platform": "slack", "command": ["python3", "café.py"], "env": {"LEVEL": "debug"}, "config": {"retries": 0}}`),
	)

	It("may hold nothing", func() {
		Expect(mustRead("# nothing yet\n")).To(Equal(manifest{path: manifestName}))
	})

	It("keeps words and variables as they were typed", func() {
		m := mustRead("command: [run, 1.10, 010, 0x1F, 1_000, 1e3, .inf, True, null, ~, '', ' a b ']\nenv:\n  a: 1.10\n  A: no\n  EMPTY:\n  TEXT: |\n    line\n")
		Expect(m.command).To(Equal([]string{"run", "1.10", "010", "0x1F", "1_000", "1e3", ".inf", "True", "null", "~", "", " a b "}))
		Expect(m.env).To(Equal([]string{"a=1.10", "A=no", "EMPTY=", "TEXT=line\n"}))
	})

	It("passes config on with its letter case, its types and every digit", func() {
		m := mustRead(`config: {Big: 123456789012345678901234567890, big: 1.10, day: 2026-01-02, id: "012", list: [True, null, -1e3, no], map: {1: '2'}}`)
		Expect(string(m.config)).To(Equal(
			`{"Big":123456789012345678901234567890,"big":1.10,"day":"2026-01-02","id":"012","list":[true,null,-1e3,"no"],"map":{"1":"2"}}`))
	})

	DescribeTable("names the line of",
		func(text string, line int, problem string) {
			_, err := read(text)
			Expect(err).To(MatchError(HavePrefix("conform.yaml:%d: %s", line, problem)))
		},
		Entry("an unknown key", "\r\n\r\ncomand: [a]", 3, `unknown key "comand"`),
		Entry("a key that is given twice", "command: [a]\ncommand: [b]", 2, "command is already given on line 1"),
		Entry("a key that is given twice, in two letter cases", "command:\nCommand: [b]", 2, "Command is already given on line 1"),
		Entry("a variable that is given twice", "env:\n  A: 1\n  A: 2", 3, "env: A is already given on line 2"),
		Entry("a setting that is given twice", "config:\n  a:\n    b: 1\n    b: 2", 4, "config: b is already given on line 3"),
		Entry("an indenting tab", "command:\n\t- a", 2, "YAML allows no tab here"),
		Entry("a no-break space after a colon", "build: [a]\nplatform:\u00a0qa\ncommand: [a]", 2, "this line has a no-break space"),
		Entry("an indent of no-break spaces", "config:\n\u00a0\u00a0a: 1", 2, "this line has a no-break space"),
		Entry("broken YAML", "platform: qa\ncommand: [a", 2, "not valid YAML"),
		Entry("a list in place of the map", "- a", 1, "a manifest is one map"),
		Entry("a second document", "platform: qa\n---\ncommand: [a]", 3, "a manifest is one map"),
		Entry("an anchor", "platform: qa\nbuild: &a [a]\ncommand: *a", 2, "YAML aliases, anchors"),
		Entry("an unquoted glob", "build:\n  - cc\n  - *.c", 3, "YAML aliases, anchors"),
		Entry("an unknown platform", "platform: pigeon", 1, `platform: there is no platform "pigeon"`),
		Entry("several platforms", "platform: [qa, slack]", 1, "platform: want one name"),
		Entry("a command line", "command: node a.js", 1, `command: want a list of words, since no shell reads it: write ["node", "a.js"]`),
		Entry("a line that needs a shell", "build: npm ci && tsc", 1, `build: want a list of words, since no shell reads it: write ["sh", "-c", "npm ci && tsc"]`),
		Entry("an empty command", "command: []", 1, "command: want a list of words"),
		Entry("a word that is a map", "command:\n  - a\n  - b: c", 3, "command: want a list of words"),
		Entry("variables in a list", "env: [A=1]", 1, "env: want a map"),
		Entry("a variable with several values", "env:\n  A: 1\n  B: [1]", 3, `env: "B" must be a name with one value`),
		Entry("config that is no map", "config: 1", 1, "config: want a map"),
		Entry("a number with a leading zero", "config:\n  chat: 0123", 2, "config: 0123 could be text or a number"),
		Entry("a number that JSON lacks", "config:\n  waits: [.inf]", 2, "config: .inf could be text or a number"),
		Entry("an unknown capability", "capabilities:\n  text:\n    chunkng: true", 3, "capabilities: text.chunkng: there is no such capability"),
		Entry("a capability of the wrong type", "capabilities:\n  cards: true\n  live:\n    edit: yes", 4, "capabilities: live.edit: want true or false"),
		Entry("a capability out of range", "capabilities:\n  text:\n    maxLength: -1", 3, "capabilities: text.maxLength: "),
		Entry("capabilities in a list", "capabilities: [cards]", 1, "capabilities: want a map"),
	)

	DescribeTable("is refused before it is parsed if it nests too deep",
		func(text string) {
			_, err := read(text)
			Expect(err).To(MatchError(ContainSubstring("nested more than 64 deep")))
		},
		Entry("in brackets", "config: "+strings.Repeat("[{a: ", 10_000)),
		Entry("in brackets after stray closing ones", "config: "+strings.Repeat("]", 20_000)+strings.Repeat("[", 20_000)),
		Entry("in block lists", "config:\n  a:\n    "+strings.Repeat("- ", 30_000)+"x"),
		Entry("in block maps", nestedMaps(maxManifestDepth)),
	)

	It("may nest up to the limit, and have many entries side by side", func() {
		Expect(mustRead(nestedMaps(maxManifestDepth - 1)).config).NotTo(BeEmpty())
		text := "config:\n"
		for i := range 200 {
			text += fmt.Sprintf("  key%d:\n    - a: [%[1]d]\n", i)
		}
		Expect(string(mustRead(text).config)).To(ContainSubstring(`"key199":[{"a":[199]}]`))
	})

	It("is refused if it is too large", func() {
		Expect(mustRead(strings.Repeat("#", maxManifestBytes)).path).To(Equal(manifestName))
		_, err := read(strings.Repeat("#", maxManifestBytes+1))
		Expect(err).To(MatchError(ContainSubstring("larger than 64 KiB")))
	})
})
