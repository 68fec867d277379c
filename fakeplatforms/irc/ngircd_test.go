package irc_test

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/conform/conform/fakeplatforms/internal/ircline"
	"github.com/conform/conform/fakeplatforms/internal/rig"
	"github.com/conform/conform/fakeplatforms/irc"
	"github.com/conform/conform/internal/needs"
)

const ngircdConfig = `[Global]
Name = irc.conform.test
Info = A server for a test
Listen = 127.0.0.1
Ports = %s
Password = %s
MotdFile = %s
[Limits]
MaxConnectionsIP = 0
MaxNickLength = 30
MaxPenaltyTime = 0
[Options]
DNS = no
Ident = no
PAM = no
CloakHost = conform.test
IncludeDir =
[Channel]
Name = %s
Modes = nt
`

// startNgircd gives its settings once it takes connections.
func startNgircd(password, channel string) map[string]string {
	free, err := new(net.ListenConfig).Listen(context.Background(), "tcp", "127.0.0.1:0")
	Expect(err).NotTo(HaveOccurred())
	Expect(free.Close()).To(Succeed())
	host, port, _ := net.SplitHostPort(free.Addr().String())
	dir := GinkgoT().TempDir()
	config := filepath.Join(dir, "ngircd.conf")
	Expect(os.WriteFile(config, fmt.Appendf(nil, ngircdConfig, port, password, filepath.Join(dir, "none"), channel), 0o600)).To(Succeed())

	ctx, stop := context.WithCancel(context.Background())
	server := exec.CommandContext(ctx, "ngircd", "--nodaemon", "--config", config)
	server.Stdout, server.Stderr = GinkgoWriter, GinkgoWriter
	Expect(server.Start()).To(Succeed())
	DeferCleanup(func() { stop(); _ = server.Wait() })
	Eventually(func() error {
		conn, err := new(net.Dialer).DialContext(ctx, "tcp", free.Addr().String())
		if err == nil {
			err = conn.Close()
		}
		return err
	}, "30s").Should(Succeed())
	return map[string]string{"host": host, "port": port}
}

// gist is what a client can act on: the command and its parameters, without the prose of a numeric
// or of an ERROR, or the lines that only describe the server.
func gist(lines []string) (kept []string) {
	for _, text := range lines {
		line := ircline.Parse([]byte(text))
		if numeric := line.Command[0] <= '9' && len(line.Params) > 1; numeric || line.Command == "ERROR" {
			line.Params = line.Params[:len(line.Params)-1]
		}
		switch line.Command {
		case "002", "003", "004", "005", "250", "251", "253", "254", "255", "265", "266", "329", "NOTICE":
		case "PRIVMSG":
			kept = append(kept, text)
		default:
			kept = append(kept, strings.Join(append([]string{line.Command}, line.Params...), " "))
		}
	}
	return kept
}

// side is one of the two servers, with a bot and a witness that are yet to register.
type side struct {
	settings     map[string]string
	bot, witness *rig.Lines
	// witnessPassword differs between the sides, since ngIRCd has one for all.
	witnessPassword string
}

var _ = Describe("the fake and ngIRCd, given the same lines", Ordered, ContinueOnFailure, Label("ngircd"), func() {
	var (
		sides                         [2]side
		room, nick, witness, password string
	)
	// both gives the gist of what the fake says, and of what ngIRCd does.
	both := func(do func(side) []string) (faked, actual []string) { return gist(do(sides[0])), gist(do(sides[1])) }
	agree := func(do func(side) []string) {
		GinkgoHelper()
		faked, actual := both(do)
		Expect(actual).NotTo(BeEmpty())
		Expect(faked).To(Equal(actual))
	}
	bot := func(lines ...string) func(side) []string {
		return func(s side) []string { return exchange(s.bot, lines...) }
	}
	stranger := func(lines ...string) func(side) []string {
		return func(s side) []string { return exchange(rig.Dial(s.settings), lines...) }
	}
	overheard := func(text string) func(side) []string {
		return func(s side) []string {
			return append(exchange(s.bot, "PRIVMSG "+room+" :"+text), exchange(s.witness)...)
		}
	}

	BeforeAll(func() {
		needs.Program(GinkgoT(), "ngircd")
		world := rig.New(irc.Dialect{})
		other := world.AddAccount()
		room, nick, witness, password = world.Group, world.Bot.UserID, other.UserID, world.Bot.Token
		for i, settings := range []map[string]string{world.Bot.Settings(), startNgircd(password, room)} {
			sides[i] = side{settings, rig.Dial(settings), rig.Dial(settings), []string{other.Token, password}[i]}
		}
	})

	It("turn down a wrong password, which only the fake gives a numeric", func() {
		faked, actual := both(stranger(registration("wrong", "someone")...))
		Expect(actual).To(Equal([]string{"ERROR", "(CLOSED)"}))
		Expect(faked).To(Equal(append([]string{"464 someone"}, actual...)))
	})

	It("agree on a registration", func() {
		agree(bot(append([]string{"PRIVMSG " + room + " :early", "CAP REQ :no-such", "CAP END", "NICK 9lives"}, registration(password, nick)...)...))
		agree(func(s side) []string { return exchange(s.witness, registration(s.witnessPassword, witness)...) })
	})

	It("agree on a nick that is taken, in any letter case", func() {
		agree(stranger(append(registration(password, strings.ToUpper(nick)), "QUIT")...))
	})

	It("agree on each error", func() {
		agree(bot("PRIVMSG "+room+" :outside", "PRIVMSG nobody :a", "PRIVMSG #nowhere :a", "PRIVMSG", "PRIVMSG "+room,
			"PART "+room, "PART #nowhere", "FROB a", "USER a 0 * :a"))
	})

	It("agree on a JOIN, and say nothing to a second", func() {
		agree(func(s side) []string { return exchange(s.witness, "JOIN "+room) })
		agree(bot("JOIN "+room, "JOIN "+room, "PING :between"))
	})

	It("differ in that only ngIRCd tells of another's JOIN", func() {
		faked, actual := both(func(s side) []string { return exchange(s.witness) })
		Expect(faked).To(BeEmpty())
		Expect(actual).To(Equal([]string{"JOIN " + room}))
	})

	It("relay a message byte for byte, with no word to its sender", func() {
		agree(overheard(" :café  \x02bold\x02 :)"))
	})

	It("run what follows a line break as a command", func() { agree(overheard("one\nFROB two")) })

	It("cut a relayed line to 510 bytes, and only ngIRCd marks that", func() {
		faked, actual := both(overheard(strings.Repeat("a", 480)))
		Expect(actual).To(HaveExactElements(HaveLen(510)))
		Expect(faked).To(Equal([]string{strings.Replace(actual[0], "[CUT]", "aaaaa", 1)}))
	})

	It("differ on an empty text, which ngIRCd relays", func() {
		faked, actual := both(overheard(""))
		Expect(faked).To(Equal([]string{"412 " + nick}))
		Expect(actual).To(HaveExactElements(HaveSuffix(room + " :")))
	})

	It("agree on a change of nick, and on a PART", func() { agree(bot("NICK other", "NICK "+nick, "PART "+room+" :bye")) })

	It("differ on a line over 512 bytes, for which ngIRCd hangs up", func() {
		faked, actual := both(bot("FROB " + strings.Repeat("a", 600)))
		Expect(faked).To(Equal([]string{"421 " + nick + " FROB"}))
		Expect(actual).To(ContainElement("(CLOSED)"))
	})
})
