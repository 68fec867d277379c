package scenarios

import (
	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/lifecycle"
)

// Capability is something that an adapter may declare, and that a case may use.
type Capability struct {
	// Name is its path in the protocol's capabilities.
	Name     string
	Declared func(lifecycle.Capabilities) bool
	// Allowed says whether the platform has it to give.
	Allowed func(*fake.Profile) bool
}

type declared = lifecycle.Capabilities

func always(*fake.Profile) bool { return true }

func hasKind(kind fake.Kind) func(*fake.Profile) bool {
	return func(p *fake.Profile) bool { _, ok := p.Kinds[kind]; return ok }
}

// The capabilities.
var (
	Chunking  = &Capability{"text.chunking", func(c declared) bool { return c.Text.Chunking }, always}
	Markdown  = &Capability{"text.markdown", func(c declared) bool { return c.Text.Markdown }, always}
	Upload    = &Capability{"attachments.upload", func(c declared) bool { return c.Attachments.Upload }, hasKind(fake.Media)}
	RemoteURL = &Capability{"attachments.remoteUrl", func(c declared) bool { return c.Attachments.RemoteURL }, hasKind(fake.Media)}
	Voice     = &Capability{"attachments.voice", func(c declared) bool { return c.Attachments.Voice }, hasKind(fake.Voice)}
	Cards     = &Capability{"cards", func(c declared) bool { return c.Cards }, hasKind(fake.Card)}
	Reply     = &Capability{
		"threads.reply", func(c declared) bool { return c.Threads.Reply },
		func(p *fake.Profile) bool { return p.Replies != fake.NoReplies },
	}
	Quote = &Capability{"threads.quote", func(c declared) bool { return c.Threads.Quote }, func(p *fake.Profile) bool { return p.Quotes }}
	// Threads stands for both names, since a platform has one or the other.
	Threads = &Capability{
		"threads.topic/nativeThread", func(c declared) bool { return c.Threads.Topic || c.Threads.NativeThread },
		func(p *fake.Profile) bool { return p.Threads },
	}
	Edit = &Capability{
		"live.edit", func(c declared) bool { return c.Live.Edit }, func(p *fake.Profile) bool { return p.Kinds[fake.Text].Editable },
	}
	Delete = &Capability{
		"live.delete", func(c declared) bool { return c.Live.Delete }, func(p *fake.Profile) bool { return p.Kinds[fake.Text].Deletable },
	}
	Silent = &Capability{
		"delivery.silent", func(c declared) bool { return c.Delivery.Silent }, func(p *fake.Profile) bool { return p.Kinds[fake.Text].Silent },
	}
	IdempotencyKey = &Capability{
		"delivery.idempotencyKey", func(c declared) bool { return c.Delivery.IdempotencyKey },
		func(p *fake.Profile) bool { return p.IdempotencyKeys },
	}
	Reconcile = &Capability{
		"delivery.reconcile", func(c declared) bool { return c.Delivery.Reconcile },
		func(p *fake.Profile) bool { return p.Kinds[fake.Text].Findable },
	}
	RetryAfter = &Capability{
		"delivery.retryAfter", func(c declared) bool { return c.Delivery.RetryAfter },
		func(p *fake.Profile) bool { return p.RateLimited != nil && !p.WaitUnstated },
	}
	Fallback     = &Capability{"delivery.fallback", func(c declared) bool { return c.Delivery.Fallback }, always}
	Hooks        = &Capability{"delivery.hooks", func(c declared) bool { return c.Delivery.Hooks }, always}
	Direct       = &Capability{"delivery.direct", func(c declared) bool { return c.Delivery.Direct }, always}
	Prepared     = &Capability{"delivery.prepared", func(c declared) bool { return c.Delivery.Prepared }, always}
	NativeStream = &Capability{
		"live.nativeStream", func(c declared) bool { return c.Live.NativeStream }, func(p *fake.Profile) bool { return p.Streams.Lifetime > 0 },
	}
	Progress        = &Capability{"live.progress", func(c declared) bool { return c.Live.Progress }, Edit.Allowed}
	Stale           = &Capability{"live.staleAfterMs", func(c declared) bool { return c.Live.StaleAfterMs > 0 }, Edit.Allowed}
	FreshOnNotFound = &Capability{"live.freshOnNotFound", func(c declared) bool { return c.Live.FreshOnNotFound }, Edit.Allowed}
	Receive         = &Capability{"receive", func(c declared) bool { return c.Receive.AckPolicy.Kind != "" }, always}
	Origin          = &Capability{"origin", func(c declared) bool { return c.Origin != "" && c.Origin != lifecycle.OriginNone }, always}
)
