package turn

import (
	"context"
	"slices"
	"strings"

	"github.com/conform/conform/lifecycle"
)

// Answer is what durable delivery made of a final.
type Answer string

// After the two handled answers and Failed, nothing more may be sent for the final. After
// the other two it goes by the direct path.
const (
	HandledVisible Answer = "handled_visible"
	// HandledNoSend means that there was nothing to show.
	HandledNoSend Answer = "handled_no_send"
	// Unsupported means that the message needs what the adapter has not declared.
	Unsupported Answer = "unsupported"
	// NotApplicable means that the channel has not opted in.
	NotApplicable Answer = "not_applicable"
	Failed        Answer = "failed"
)

// Delivery is an answer, with what goes with it.
type Delivery struct {
	Answer Answer
	// Receipt names whatever landed, also for Failed.
	Receipt lifecycle.Receipt
	// Missing names the capability behind Unsupported, and Err is the cause of Failed.
	Missing string
	Err     error
}

// DeliverDurably sends a final through the engine, if it may.
func (c Channel) DeliverDurably(ctx context.Context, request lifecycle.Request) Delivery {
	switch missing := c.missing(request.Message); {
	case !c.Durable:
		return Delivery{Answer: NotApplicable}
	case !visible(request.Message):
		return Delivery{Answer: HandledNoSend}
	case missing != "":
		return Delivery{Answer: Unsupported, Missing: missing}
	}
	receipt, err := c.Engine.Send(ctx, request)
	if err != nil {
		return Delivery{Answer: Failed, Receipt: receipt, Err: err}
	}
	return Delivery{Answer: HandledVisible, Receipt: receipt}
}

func visible(message lifecycle.Message) bool {
	return slices.ContainsFunc(message.Payloads, func(p lifecycle.Payload) bool {
		return strings.TrimSpace(p.Text) != "" || len(p.Attachments) > 0 || p.Card != nil
	})
}

func (c Channel) missing(message lifecycle.Message) string {
	switch can := c.Capabilities; {
	case message.Silent && !can.Delivery.Silent:
		return "delivery.silent"
	case message.ReplyToID() != "" && !can.Threads.Reply:
		return "threads.reply"
	case message.Relation != nil && message.Relation.Quote != "" && !can.Threads.Quote:
		return "threads.quote"
	case c.NeedsHooks && !can.Delivery.Hooks:
		return "delivery.hooks"
	default:
		return ""
	}
}
