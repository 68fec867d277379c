package adapters_test

import (
	"context"

	"github.com/conform/conform/crashsim"
	"github.com/conform/conform/lifecycle"
)

var engineBugs = []bug{
	{"B11", "The record is closed before the post, so nothing follows a 429 or a restart",
		"https://github.com/yc-software/qm/issues/44",
		"delivery.no-loss", "closes an intent", variant{
			name: "closes its record before the post", of: slack, focus: "send/short/direct/crash-before-post",
			layers: crashsim.Layers{
				Store: storing(func(i *lifecycle.Intent) {
					if i.Status == lifecycle.StatusSending {
						i.Status, i.Receipt = lifecycle.StatusSent, &lifecycle.Receipt{}
					}
				}),
				Adapter: func(a lifecycle.Adapter) lifecycle.Adapter { return neverRetrying{a} },
			}}},

	{"B16", "The thread that an answer opens is not stored, so recovery posts in the channel (found in review)",
		"https://github.com/openclaw/openclaw/pull/29148",
		"routing.reply", "the store", variant{
			name: "does not store which thread an answer opens", of: slack, focus: "send/short/reply/crash-after-record",
			layers: crashsim.Layers{Store: storing(func(i *lifecycle.Intent) {
				if i.Message.ThreadID() == "" {
					i.Message.Relation = nil
				}
			})}}},

	{"B31", "A send to a chat that does not exist is tried again at every start",
		"https://github.com/openclaw/openclaw/issues/23777",
		"delivery.settles", "failed for good stays open", variant{
			name: "keeps a send to a missing chat for the next start", of: telegram, focus: "restart/short/direct/error-chat-not-found",
			layers: crashsim.Layers{Store: storing(func(i *lifecycle.Intent) {
				if i.Status == lifecycle.StatusFailed && i.Failure.Kind == lifecycle.KindNotFound {
					i.Status = lifecycle.StatusPending
				}
			})}}},

	{"B34", "In a channel where humans need no mention, bots need none either",
		"https://github.com/NousResearch/hermes-agent/issues/32791",
		"origin.tag-not-text", "gets past allowBots", variant{
			name: "asks no mention of bots where it asks none of humans", of: discord, focus: "bots-mentions/",
			layers: crashsim.Layers{Config: func(c *lifecycle.Config) {
				accessOf := c.Access
				c.Access = func(event lifecycle.Event) lifecycle.Access {
					access := accessOf(event)
					if access.AllowBots == lifecycle.BotsMentions && !access.NeedsMention {
						access.AllowBots = lifecycle.BotsOn
					}
					return access
				}
			}}}},

	{"B42", "A final that is sent afresh leaves its draft in the chat",
		"https://github.com/openclaw/openclaw/pull/50685",
		"live.no-orphan", "nothing removes", variant{
			name: "leaves the draft when the final is sent afresh", of: slack, focus: "live/notice/direct/clean",
			layers: aroundPreviews(func(p *previews) lifecycle.Adapter { return keepingDrafts{p} })}},

	{"B43", "The draft is redacted first, so a final that fails leaves the room with nothing",
		"https://github.com/openclaw/openclaw/issues/122498",
		"live.no-gap", "deleted before the final", variant{
			name: "redacts the draft before it sends the final", of: matrix, focus: "live/notice/direct/error-",
			layers: aroundPreviews(func(p *previews) lifecycle.Adapter { return removingFirst{p} })}},

	{"B44", "An edit of the preview lands after the final one, and leaves half an answer",
		"https://github.com/openclaw/openclaw/pull/42393",
		"live.one-final", "an earlier edit lands after the final", variant{
			name: "does not wait for a preview's edit before the final one", of: slack, focus: "live/short/direct/clean",
			layers: aroundPreviews(func(p *previews) lifecycle.Adapter { return &overtaking{previews: p} })}},

	{"B49", "What was in flight at a crash is sent again at the next start",
		"https://github.com/openclaw/openclaw/pull/38668",
		"delivery.no-duplicate", "the engine sends", variant{
			name: "sends again what it finds in flight at a start", of: telegram, focus: "send/short/direct/crash-after-post",
			layers: crashsim.Layers{Store: storing(func(i *lifecycle.Intent) {
				if i.Status == lifecycle.StatusSending {
					i.Status = lifecycle.StatusPending
				}
			})}}},

	{"B50", "A restart forgets what was handled, and sync brings the event again",
		"https://github.com/HKUDS/nanobot/issues/3553",
		"inbound.once", "record of a message is lost", variant{
			name: "remembers only while it runs what it has handled", of: matrix, focus: "inbound/short/direct/crash-after-commit-event",
			declare: acknowledging(lifecycle.AckAfterDurableSend), layers: recordsInMemory}},
}

// neverRetrying takes a send for done, whatever came of it.
type neverRetrying struct{ lifecycle.Adapter }

func (a neverRetrying) Send(ctx context.Context, r lifecycle.SendRequest) (parts, error) {
	sent, err := a.Adapter.Send(ctx, r)
	if err != nil && lifecycle.FailureOf(err).Kind.Retryable() {
		return nil, nil
	}
	return sent, err
}

type keepingDrafts struct{ *previews }

func (a keepingDrafts) Delete(ctx context.Context, r lifecycle.DeleteRequest) error {
	if a.latest().Status == lifecycle.StatusSent {
		return nil
	}
	return a.Adapter.Delete(ctx, r)
}

type removingFirst struct{ *previews }

func (a removingFirst) Send(ctx context.Context, r lifecycle.SendRequest) (parts, error) {
	if live := a.latest().Live; live.Stage == lifecycle.StageEnded && live.Receipt != nil && live.Opening == nil {
		_ = a.Delete(ctx, lifecycle.DeleteRequest{Target: r.Message.Target, Part: live.Receipt.Parts[0], IdempotencyKey: r.IdempotencyKey + "-draft"})
	}
	return a.Adapter.Send(ctx, r)
}

// overtaking has a preview's last edit still on its way when the final one goes out.
type overtaking struct {
	*previews
	slow *lifecycle.EditRequest
}

func (a *overtaking) Edit(ctx context.Context, r lifecycle.EditRequest) (parts, error) {
	if a.latest().Live.Stage == lifecycle.StageWriting {
		a.slow = &r
		return parts{r.Part}, nil
	}
	edited, err := a.Adapter.Edit(ctx, r)
	if a.slow != nil {
		_, _ = a.Adapter.Edit(ctx, *a.slow)
		a.slow = nil
	}
	return edited, err
}
