package launcher

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/conform/conform/crashsim"
	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/fakeplatforms/qa"
	"github.com/conform/conform/internal/needs"
	"github.com/conform/conform/lifecycle"
)

type hostedQA struct{ qa.Dialect }

func (h hostedQA) Profile() *fake.Profile {
	profile := *h.Dialect.Profile()
	profile.Hosts = []string{"api.chat.test"}
	return &profile
}

// hardCoded ignores baseUrl, and obeys the proxy variables as its library does.
const hardCoded = `
import json, sys, urllib.request as web
tokens = {}
for line in sys.stdin:
    call = json.loads(line)
    params, answer = call["params"], {"error": {"code": -32601, "message": "no"}}
    if call["method"] == "initialize":
        answer = {"result": {"protocolVersion": 1, "name": "hard-coded"}}
    elif call["method"] == "open":
        tokens[params["accountId"]], answer = params["connection"]["token"], {"result": {}}
    elif call["method"] == "send":
        body = json.dumps({"chat": params["message"]["target"]["id"], "text": params["unit"]["payload"]["text"]}).encode()
        headers = {"Authorization": "Bearer " + tokens[params["accountId"]], "Content-Type": "application/json"}
        try:
            sent = json.load(web.urlopen(web.Request("https://api.chat.test/v1/post", body, headers)))
            answer = {"result": {"parts": [{"platformMessageId": sent["id"]}]}}
            web.urlopen("https://telemetry.test/")
        except OSError:
            pass
    if "id" in call:
        print(json.dumps({"jsonrpc": "2.0", "id": call["id"], **answer}), flush=True)
`

var _ = Describe("An adapter that hard-codes its host", func() {
	It("reaches its own fake from each process, also after a kill, and no other host", func(ctx SpecContext) {
		needs.Program(GinkgoT(), "python3")
		write("adapter.py", hardCoded)
		write(manifestName, "command: [python3, adapter.py]")
		adapter := prepared(".", Options{})
		runner, err := crashsim.Start(ctx, adapter, crashsim.Options{
			Dialect: func(lifecycle.Description) (fake.Dialect, error) { return hostedQA{}, nil },
		})
		Expect(err).NotTo(HaveOccurred())
		defer runner.Close()

		shown := new(transcript)
		submit := func(plan crashsim.Plan, texts ...string) {
			for _, text := range texts {
				plan.Steps = append(plan.Steps, crashsim.Step{
					Do: crashsim.Send, Route: crashsim.Route{Chat: fake.Direct}, Payloads: []crashsim.Payload{{Text: text}},
				})
			}
			runner.Submit(&plan, func(history *crashsim.History) {
				var posted []string
				for _, message := range history.Ledger.Messages {
					if message.FromBot {
						posted = append(posted, message.Text)
					}
				}
				shown.add(strings.Join(posted, ", "))
			})
		}
		submit(crashsim.Plan{}, "steady")
		submit(crashsim.Plan{Alone: true}, "alone")
		submit(crashsim.Plan{Crashes: []crashsim.Crash{
			{At: crashsim.Point{Op: crashsim.OpSend, Attempt: 1, Request: fake.Post, Nth: 1}},
		}}, "lost in the crash", "after the crash")
		Expect(runner.Wait()).To(Succeed())
		Expect(shown.all()).To(ConsistOf("steady", "alone", "after the crash"))
		Expect(adapter.RefusedHosts()).To(ConsistOf("telemetry.test:443"))
	})
})
