package imessage_test

import (
	"bufio"
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/fakeplatforms/imessage"
	"github.com/conform/conform/fakeplatforms/internal/rig"
	"github.com/conform/conform/internal/needs"
)

func TestIMessage(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "iMessage")
}

var world *rig.Rig

var _ = BeforeEach(func() {
	needs.Program(GinkgoT(), "bash")
	world = rig.New(imessage.Dialect{})
})

func imsg(args ...string) *exec.Cmd {
	settings := world.Bot.Settings()
	return exec.CommandContext(context.Background(), settings["cliPath"], append([]string{args[0], "--db", settings["dbPath"]}, args[1:]...)...)
}

func request(method string, params rig.Fields) string {
	return string(fake.Encode(rig.Fields{"jsonrpc": "2.0", "id": "a", "method": method, "params": params})) + "\n"
}

// call runs the program for one request, to its end.
func call(method string, params rig.Fields, args ...string) gjson.Result {
	GinkgoHelper()
	program := imsg(append([]string{"rpc"}, args...)...)
	program.Stdin = strings.NewReader(request(method, params))
	answer, err := program.Output()
	Expect(err).NotTo(HaveOccurred())
	Expect(gjson.GetBytes(answer, "id").Str).To(Equal("a"))
	return gjson.ParseBytes(answer)
}

// watch gives the rows of a subscription, one at a call.
func watch(params rig.Fields) (next func() gjson.Result) {
	program := imsg("rpc", "--json")
	stdin, _ := program.StdinPipe()
	stdout, _ := program.StdoutPipe()
	Expect(program.Start()).To(Succeed())
	DeferCleanup(func() { Expect(stdin.Close()).To(Succeed()); Expect(program.Wait()).To(Succeed()) })
	Expect(io.WriteString(stdin, request("watch.subscribe", params))).Error().NotTo(HaveOccurred())
	lines := bufio.NewReader(stdout)
	Expect(lines.ReadString('\n')).To(ContainSubstring(`"subscription":1`))
	return func() gjson.Result {
		line, err := lines.ReadString('\n')
		Expect(err).NotTo(HaveOccurred())
		return gjson.Get(line, "params.message")
	}
}

var _ = Describe("imsg", func() {
	It("names the text that it sends, and not the file that follows as a message of its own", func() {
		file := filepath.Join(GinkgoT().TempDir(), "a.png")
		Expect(os.WriteFile(file, []byte("bytes"), 0o600)).To(Succeed())
		guid := call("send", rig.Fields{"to": world.Bot.Human(), "text": "hi", "file": file}).Get("result.guid").Str
		Expect(world.Ledger().Messages).To(HaveExactElements(
			And(HaveField("ID", guid), HaveField("Chat", world.Direct), HaveField("Text", "hi")),
			And(HaveField("IDWithheld", true), HaveField("Files", HaveExactElements(HaveField("Data", []byte("bytes"))))),
		))
		Expect(call("send", rig.Fields{"chat_id": world.Group, "file": file}).Get("result").Raw).To(MatchJSON(`{"ok":true,"transport":"applescript"}`))
	})

	It("reaches each human by their own handle", func() {
		second := world.AddChat(fake.Direct)
		world.Say(fake.Message{Chat: second, Text: "hi"})
		handle := call("chats.list", nil).Get("result.chats.0.identifier").Str
		call("send", rig.Fields{"to": handle, "text": "hello"})
		Expect(world.Ledger().Messages).To(HaveExactElements(HaveField("Sender", handle), HaveField("Chat", second)))
	})

	DescribeTable("gives the reason for an error as its data", func(method string, params rig.Fields, code int, reason string) {
		Expect(call(method, params).Get("error").Value()).To(And(HaveKeyWithValue("code", float64(code)), HaveKeyWithValue("data", ContainSubstring(reason))))
	},
		Entry(nil, "send", rig.Fields{"text": "a"}, -32602, "to is required"),
		Entry(nil, "send", rig.Fields{"text": "a", "to": "b", "chat_id": 1}, -32602, "not both"),
		Entry(nil, "send", rig.Fields{"text": "a", "chat_id": 0}, -32602, "unknown chat_id 0"),
		Entry(nil, "frob", nil, -32601, "frob"),
	)

	It("asks for Full Disk Access when it cannot open the database", func() {
		other := strings.Replace(world.Bot.Settings()["dbPath"], world.Bot.Token, "abc", 1)
		Expect(call("chats.list", nil, "--db", other).Get("error.data").Str).To(ContainSubstring("Full Disk Access"))
	})

	It("exits with no answer when a fault closes its connection", func() {
		world.Arm(fake.Post, fake.Fault{Kind: fake.CloseAfter})
		program := imsg("rpc")
		program.Stdin = strings.NewReader(request("send", rig.Fields{"chat_id": world.Group, "text": "hi"}))
		answer, _ := program.Output()
		Expect(answer).To(BeEmpty())
		Expect(world.Ledger().Messages).To(HaveLen(1))
	})

	It("watches from a rowid that history gave, and takes 0 for now", func() {
		world.Say(fake.Message{Chat: world.Group, Text: "a"})
		newest := call("messages.history", rig.Fields{"chat_id": call("chats.list", nil).Get("result.chats.0.id").Int()}).Get("result.messages.0.id")
		world.Say(fake.Message{Chat: world.Direct, Text: "b"})
		fromRow, fromNow := watch(rig.Fields{"since_rowid": newest.Int()}), watch(rig.Fields{"since_rowid": 0})
		world.Say(fake.Message{Chat: world.Group, Text: "c"})
		Expect([]string{fromRow().Get("text").Str, fromRow().Get("text").Str, fromNow().Get("text").Str}).To(Equal([]string{"b", "c", "c"}))
	})

	It("brings a send back as the bot's own, and in the owner's own chat once more as theirs", func() {
		next := watch(nil)
		call("send", rig.Fields{"chat_id": world.AddChat(fake.Own), "text": "hi"})
		own, reflection := next(), next()
		Expect(own.Get("[text,is_from_me]").Raw).To(Equal(`["hi",true]`))
		Expect(reflection.Get("[text,is_from_me]").Raw).To(Equal(`["hi",false]`))
		Expect(reflection.Get("guid").Str).NotTo(Equal(own.Get("guid").Str))
	})

	It("answers a probe of its status, and fails another command as a gap", func() {
		Expect(imsg("status", "--json").Output()).To(WithTransform(gjson.ValidBytes, BeTrue()))
		Expect(imsg("react").Run()).NotTo(Succeed())
		Expect(world.Ledger().Requests).To(HaveExactElements(And(HaveField("Endpoint", "imsg react"), HaveField("Gap", true))))
	})

	It("is gone once its server is closed", func() {
		world.Server.Close()
		Expect(filepath.Dir(world.Bot.Settings()["cliPath"])).NotTo(BeADirectory())
	})
})
