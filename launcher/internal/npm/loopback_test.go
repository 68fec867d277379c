package npm_test

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/fakeplatforms/qa"
	"github.com/conform/conform/launcher/internal/npm"
)

type hostedQA struct{ qa.Dialect }

func (h hostedQA) Profile() *fake.Profile {
	profile := *h.Dialect.Profile()
	profile.Hosts = []string{"api.chat.test"}
	return &profile
}

// ignoresProxies prints how each way to a host ends.
const ignoresProxies = `
import { lookup } from "node:dns/promises";
import { once } from "node:events";
import https from "node:https";
import tls from "node:tls";
import { Worker, isMainThread, parentPort } from "node:worker_threads";

const headers = { authorization: "Bearer " + process.env.TOKEN, "content-type": "application/json" };
const body = JSON.stringify({ chat: process.env.CHAT, text: "hello" });
const post = (origin) => fetch(origin + "/v1/post", { method: "POST", headers, body }).then((r) => r.status, (e) => e.cause.code);

if (isMainThread) {
  console.log("look-up", (await lookup("api.chat.test", { all: true }))[0].address);
  for (const label of ["close", "reset", "https"]) console.log(label, await post("https://api.chat.test"));
  console.log("http", await post("http://api.chat.test"));
  const [response] = await once(https.request("https://api.chat.test/v1/post", { method: "POST", headers }).end(body), "response");
  console.log("agent", response.statusCode);
  await once(tls.connect(443, "api.chat.test"), "secureConnect");
  console.log("other", await post("https://other.test"));
  console.log("worker", ...(await once(new Worker(new URL(import.meta.url)), "message"))[0]);
  process.exit();
}
parentPort.postMessage([await post("https://api.chat.test"), await post("https://worker.test")]);
`

var _ = Describe("a bridge's environment", func() {
	It("takes a client that ignores proxies to the platform's hosts, and reports any other", func(ctx context.Context) {
		bridge, err := npm.Install(ctx, "adapter", "", newRegistry().run)
		Expect(err).NotTo(HaveOccurred())
		server, err := fake.Listen(hostedQA{}, 0)
		Expect(err).NotTo(HaveOccurred())
		defer server.Close()
		authority, err := fake.NewAuthority()
		Expect(err).NotTo(HaveOccurred())
		refused := make(chan string, 2)
		proxy, err := fake.ListenProxy(fake.ProxyOptions{
			Authority: authority, Server: func() *fake.Server { return server }, Refused: func(host string) { refused <- host },
		})
		Expect(err).NotTo(HaveOccurred())
		defer proxy.Close()
		world := server.NewWorld()
		world.Arm(fake.Post, fake.Fault{Kind: fake.CloseAfter}, fake.Fault{Kind: fake.ResetAfter})

		client := exec.CommandContext(ctx, "node", "client.mjs")
		client.Dir, client.Stderr = GinkgoT().TempDir(), GinkgoWriter
		write(filepath.Join(client.Dir, "client.mjs"), ignoresProxies)
		write(filepath.Join(client.Dir, "authority.pem"), string(authority.PEM()))
		client.Env = slices.Concat(os.Environ(), bridge.Env, []string{
			"CONFORM_PROXY=" + proxy.URL(), "CONFORM_HOSTS=api.chat.test", "NODE_EXTRA_CA_CERTS=authority.pem",
			"TOKEN=" + world.AddAccount().Token, "CHAT=" + world.AddChat(fake.Direct),
		})
		Expect(client.Output()).To(BeEquivalentTo(
			"look-up 198.18.0.1\nclose UND_ERR_SOCKET\nreset ECONNRESET\nhttps 200\nhttp 200\nagent 200\nother ECONNREFUSED\nworker 200 ECONNREFUSED\n"))
		Expect(world.Ledger().Messages).To(HaveLen(6))
		Expect(refused).To(Receive(Equal("other.test")))
		Expect(refused).To(Receive(Equal("worker.test")))
	})
})
