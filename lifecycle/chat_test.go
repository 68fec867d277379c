package lifecycle_test

import (
	"context"
	"slices"
	"strconv"
	"sync"

	. "github.com/conform/conform/lifecycle"
)

// chat is an adapter on a platform whose messages can be edited, deleted and streamed.
type chat struct {
	Unsupported
	can Capabilities
	// fault decides each call, before it has any effect. Changed is told of each effect.
	fault   func(context.Context, call) outcome
	changed func(post)

	mu    sync.Mutex
	posts []post
	calls []call
}

// post is a message on the platform. Its id is its position, from 1.
type post struct {
	ID, Key, Chat, Text string
	Deleted, Streaming  bool
}

type call struct {
	method, text, key string
	message           Message
}

var lands = outcome{lands: true}

func newChat(can Capabilities) *chat {
	return &chat{can: can, fault: func(context.Context, call) outcome { return lands }, changed: func(post) {}}
}

// on sets how the next calls of a method go.
func (c *chat) on(method string, outcomes ...outcome) {
	others := c.fault
	c.fault = func(ctx context.Context, made call) (next outcome) {
		if made.method != method || len(outcomes) == 0 {
			return others(ctx, made)
		}
		next, outcomes = outcomes[0], outcomes[1:]
		return next
	}
}

// hold keeps the first call of a method open until it is released.
func (c *chat) hold(method string) (held <-chan struct{}, release func()) {
	others, entered, released := c.fault, make(chan struct{}), make(chan struct{})
	enter := sync.OnceFunc(func() { close(entered) })
	c.fault = func(ctx context.Context, made call) outcome {
		if made.method == method {
			enter()
			select {
			case <-released:
			case <-ctx.Done():
			}
		}
		return others(ctx, made)
	}
	return entered, func() { close(released) }
}

func (c *chat) visible() []post {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(c.posts), func(p post) bool { return p.Deleted })
}

// shown is what a reader sees. An open stream ends in an ellipsis.
func (c *chat) shown() (texts []string) {
	for _, p := range c.visible() {
		texts = append(texts, p.Text+map[bool]string{true: "…"}[p.Streaming])
	}
	return texts
}

// log lists the calls so far, each as its method and text.
func (c *chat) log() (lines []string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, made := range c.calls {
		lines = append(lines, made.method+" "+made.text)
	}
	return lines
}

// do applies a call as its fault allows. Apply returns the post that it has touched.
func (c *chat) do(ctx context.Context, made call, apply func() *post) ([]Part, error) {
	next := c.fault(ctx, made)
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.calls = append(c.calls, made); !next.lands {
		return nil, next.err
	}
	touched := apply()
	if touched != nil {
		c.changed(*touched)
	}
	switch {
	case next.err != nil:
		return nil, next.err
	case touched == nil:
		return nil, &Failure{Kind: KindNotFound, Sent: SentNo}
	}
	return []Part{{PlatformMessageID: touched.ID}}, nil
}

func (c *chat) withKey(key string) *post {
	if i := slices.IndexFunc(c.posts, func(p post) bool { return p.Key == key }); i >= 0 {
		return &c.posts[i]
	}
	return nil
}

func (c *chat) add(ctx context.Context, made call) ([]Part, error) {
	return c.do(ctx, made, func() *post {
		if earlier := c.withKey(made.key); earlier != nil && c.can.Delivery.IdempotencyKey {
			return earlier
		}
		id := strconv.Itoa(len(c.posts) + 1)
		c.posts = append(c.posts, post{ID: id, Key: made.key, Chat: made.message.Target.ID, Text: made.text, Streaming: made.method == "begin"})
		return &c.posts[len(c.posts)-1]
	})
}

func (c *chat) change(ctx context.Context, made call, id string) ([]Part, error) {
	return c.do(ctx, made, func() *post {
		n, _ := strconv.Atoi(id)
		switch p := &c.posts[n-1]; {
		case made.method == "delete" || made.method == "cancel":
			p.Deleted = true
		case p.Deleted:
			return nil
		default:
			p.Text, p.Streaming = made.text, made.method == "update"
		}
		return &c.posts[n-1]
	})
}
