package qqbot

import (
	"net/http"
	"time"

	fake "github.com/conform/conform/fakeplatforms"
)

const (
	// QQ states no limit. Clients rely on textLimit, and the fake refuses only far past that.
	textLimit, refusedLength = 5000, 20_000

	directWindow, groupWindow = time.Hour, 5 * time.Minute
	repliesLimit              = 5
	recallWindow              = 2 * time.Minute
)

var recallable = fake.Abilities{Deletable: true}

var profile = &fake.Profile{
	Name: "qqbot", Title: "QQ Bot",
	Hosts:     []string{"api.sgroup.qq.com", "sandbox.api.sgroup.qq.com", "bots.qq.com"},
	TextLimit: textLimit, TextOverflow: refusedLength + 1, CaptionLimit: textLimit,
	Replies:      fake.NativeReplies,
	Kinds:        map[fake.Kind]fake.Abilities{fake.Text: recallable, fake.Media: recallable, fake.Voice: recallable},
	DeleteWindow: recallWindow,
	WaitUnstated: true,
	Inbound:      fake.Inbound{Repeats: true, BotsUnheard: true, MentionsOnly: true, NoDirectMentions: true, NoEdits: true},
	Streams:      fake.Streams{Lifetime: directWindow, DirectRepliesOnly: true},
	Unauthorized: badToken,
	RateLimited:  refusal("rate-limited", fake.RateLimit, http.StatusTooManyRequests, "22009", "msg limit exceed"),
	ServerError:  refusal("server-error", fake.Transient, http.StatusInternalServerError, "500", "internal server error"),
	RoleOf:       roleOf,
	Refusals: []*fake.Refusal{
		badToken,
		refusal("user-refuses", fake.Permission, http.StatusBadRequest, "40054013", "用户拒收消息"),
		{Name: "markdown", Class: fake.InvalidPayload, Status: http.StatusBadRequest, Code: "50056", Text: "不允许发送 markdown content", Form: fake.FormMarkup},
	},
}

var (
	badToken    = refusal("bad-token", fake.Auth, http.StatusUnauthorized, "11244", "token not exist or expire")
	unknownPath = refusal("unknown-path", fake.NotFound, http.StatusNotFound, "404", "not found")
	badRequest  = refusal("bad-request", fake.InvalidPayload, http.StatusBadRequest, "40011000", "请求数据异常")
	tooLong     = refusal("too-long", fake.InvalidPayload, http.StatusBadRequest, "40054007", "消息长度超限")

	duplicate    = refusal("duplicate", fake.Conflict, http.StatusBadRequest, "40054005", "消息被去重，请检查请求msgseq")
	badMessageID = refusal("bad-msg-id", fake.NotFound, http.StatusBadRequest, "40034024", "请求参数msg_id无效或越权")
	expired      = refusal("msg-id-expired", fake.NotFound, http.StatusBadRequest, "40034005", "回复消息msg_id已过期")
	usedUp       = refusal("replies-used-up", fake.NotFound, http.StatusBadRequest, "40034128", "被动回复时间或次数超限")
	tooOld       = refusal("too-old-to-recall", fake.Permission, http.StatusBadRequest, "40064004", "已超出消息撤回时限")

	staleIndex    = refusal("stale-index", fake.NotFound, http.StatusNotFound, "40006", "请求参数index需要递增")
	prefixChanged = refusal("prefix-changed", fake.InvalidPayload, http.StatusNotFound, "40007", "已经提交的消息内容不可修改")
)

func refusal(name string, class fake.Class, status int, code, text string) *fake.Refusal {
	return &fake.Refusal{Name: name, Class: class, Status: status, Code: code, Text: text}
}

func roleOf(name, _ string) fake.FieldRole {
	if name == "msg_seq" {
		return fake.IdleField
	}
	return fake.PlainField
}
