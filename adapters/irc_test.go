package adapters_test

import (
	"context"
	"net"
	"net/http"
	"net/textproto"
	"regexp"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"

	"github.com/conform/conform/adapters/irc/ircadapter"
	"github.com/conform/conform/adapters/transport"
	"github.com/conform/conform/adapters/units"
	"github.com/conform/conform/conformance"
	"github.com/conform/conform/lifecycle"
	"github.com/conform/conform/reports"
)

func irc(c *http.Client) lifecycle.Channel { return ircadapter.Channel{HTTPClient: c} }

var _ = register(reference{
	of: irc, text: atMost, because: "no adapter can do better", inbound: atMost, origin: lifecycle.OriginNative,
	parity: "at-most-once for text", conditions: 3,
	shows: []shown{
		{"A receipt claims no edit, and no id but the server's", "send/short/room/clean send/long-text/direct/clean"},
		{"A line that the server refuses or never reads is not reported sent", "send/short/direct/error-* send/short/direct/reset-before@*"},
		{"Long text is cut by bytes, and a line break starts no command", "send/long-cjk/direct/clean send/plain-markup/room/clean"},
	},
	mutants: []mutant{
		{"receipt.real", "nothing can be edited", variant{
			name: "gives each part an editToken", of: irc, focus: "send/short/room/clean",
			send: func(ctx context.Context, a *account, r lifecycle.SendRequest) (parts, error) {
				sent, err := a.Send(ctx, r)
				for i := range sent {
					sent[i].EditToken = sent[i].PlatformMessageID
				}
				return sent, err
			}}},
		{"delivery.no-loss", "success after a request that failed", variant{
			name: "takes a written line for a sent one", of: irc, focus: "send/short/direct/error-", send: unawaited(" ")}},
	},
	bugs: []bug{
		{"B10", "An answer that is sent while the socket is down is skipped, and recorded as delivered",
			"https://github.com/openclaw/openclaw/pull/111185",
			"delivery.no-loss", "drops content", variant{
				name: "skips the write when it has no connection", of: irc, focus: "send/short/direct/refuse",
				send: func(ctx context.Context, a *account, r lifecycle.SendRequest) (parts, error) {
					sent, err := a.Send(ctx, r)
					if err != nil && lifecycle.FailureOf(err).Kind == lifecycle.KindTransient && lifecycle.FailureOf(err).Sent == lifecycle.SentNo {
						return parts{{}}, nil
					}
					return sent, err
				}}},
		{"B24", "Lines of non-ASCII text pass 512 bytes, and their ends vanish",
			"https://github.com/reactiflux/discord-irc/issues/199",
			"content.whole", "text is cut", variant{
				name: "splits text by characters", of: irc, focus: "send/long-cjk/direct/clean",
				render: cuttingText(func(payload lifecycle.Payload) (chunks []units.Content) {
					for chunk := range slices.Chunk([]rune(payload.Text), 350) {
						chunks = append(chunks, units.Content{Text: string(chunk)})
					}
					return chunks
				})}},
		{"B27", "The second line of a text is run as a command",
			"https://github.com/pircbotx/pircbotx/issues/344",
			"content.whole", "text is cut", variant{
				name: "puts a line break on the wire", of: irc, focus: "send/plain-markup/room/clean", send: unawaited("\r\n")}},
	},
})

// unawaited sends as a classic client, which has no ids, and writes lineBreak for each in the text.
func unawaited(lineBreak string) hook[lifecycle.SendRequest, parts] {
	return func(ctx context.Context, a *account, r lifecycle.SendRequest) (parts, error) {
		content, _ := units.Read(r.Unit)
		return writeAndGo(ctx, a.settings.Connection, r.Message.Target.ID, strings.ReplaceAll(content.Text, "\n", lineBreak))
	}
}

// writeAndGo does not wait for the server to read its lines.
func writeAndGo(ctx context.Context, settings lifecycle.Connection, target, text string) (parts, error) {
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", net.JoinHostPort(settings["host"], settings["port"]))
	if err != nil {
		return nil, transport.Unanswered(err)
	}
	server := textproto.NewConn(conn)
	go func() {
		defer conn.Close()
		for line, err := "", error(nil); err == nil && !strings.HasPrefix(line, "ERROR"); {
			line, err = server.ReadLine()
		}
	}()
	_ = server.PrintfLine("PASS %s\r\nNICK %s\r\nUSER bot 0 * :bot\r\nJOIN %s\r\nPRIVMSG %s :%s\r\nQUIT", settings.Token(), settings["nick"], target, target, text)
	return parts{{}}, nil
}

var _ = Describe("an IRC client that does not wait for the server", Label("irc"), func() {
	for _, focus := range []string{"send/long-text/room/clean", "send/short/direct/crash-"} {
		itRuns("passes "+focus+", where no line is lost", focus, func(options conformance.Options) (*reports.Report, error) {
			options.Focus, options.Schedules = regexp.MustCompile("^"+focus), -1
			return variant{of: irc, send: unawaited(" ")}.certify(options)
		}, func(report *reports.Report) { expectCertified(report) })
	}
})
