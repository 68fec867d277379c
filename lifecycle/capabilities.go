package lifecycle

// Capabilities is what an adapter declares. What is absent is not supported.
type Capabilities struct {
	Text        TextCapabilities       `json:"text,omitzero"`
	Attachments AttachmentCapabilities `json:"attachments,omitzero"`
	Cards       bool                   `json:"cards,omitempty"`
	Threads     ThreadCapabilities     `json:"threads,omitzero"`
	Live        LiveCapabilities       `json:"live,omitzero"`
	Delivery    DeliveryCapabilities   `json:"delivery,omitzero"`
	// Origin is how an origin tag travels: native, registry or none.
	Origin  string              `json:"origin,omitempty"`
	Receive ReceiveCapabilities `json:"receive,omitzero"`
}

// TextCapabilities describes the handling of text.
type TextCapabilities struct {
	// MaxLength is the most characters that go into one platform message.
	MaxLength int  `json:"maxLength,omitempty"`
	Chunking  bool `json:"chunking,omitempty"`
	Markdown  bool `json:"markdown,omitempty"`
}

// AttachmentCapabilities describes the handling of files.
type AttachmentCapabilities struct {
	Upload    bool `json:"upload,omitempty"`
	RemoteURL bool `json:"remoteUrl,omitempty"`
	Voice     bool `json:"voice,omitempty"`
}

// ThreadCapabilities describes where in a chat a message can be placed.
type ThreadCapabilities struct {
	Reply        bool `json:"reply,omitempty"`
	Quote        bool `json:"quote,omitempty"`
	Topic        bool `json:"topic,omitempty"`
	NativeThread bool `json:"nativeThread,omitempty"`
}

// LiveCapabilities describes what can be done to a message once it is sent.
type LiveCapabilities struct {
	Edit   bool `json:"edit,omitempty"`
	Delete bool `json:"delete,omitempty"`
	// NativeStream means that the adapter has the four stream methods.
	NativeStream bool `json:"nativeStream,omitempty"`
	// Progress means that a status line may stand in the chat until the answer replaces it.
	Progress bool `json:"progress,omitempty"`
	// StaleAfterMs is the age past which a preview is too far up the chat to hold the final.
	StaleAfterMs int64 `json:"staleAfterMs,omitempty"`
	// FreshOnNotFound means that an edit fails as not_found when, and only when, its message
	// is gone, so that the final can be sent afresh.
	FreshOnNotFound bool `json:"freshOnNotFound,omitempty"`
}

// allows reports whether the mode can have a preview. One that cannot be removed is not begun.
func (c LiveCapabilities) allows(mode LiveMode) bool {
	if mode == LiveNative {
		return c.NativeStream
	}
	return c.Edit && c.Delete && (mode == LivePartial || mode == LiveProgress && c.Progress)
}

// ReceiveCapabilities describes the taking of inbound events. An adapter that takes none
// leaves it out.
type ReceiveCapabilities struct {
	AckPolicy AckPolicy `json:"ackPolicy,omitzero"`
}

// DeliveryCapabilities describes the help that the adapter gives the engine.
type DeliveryCapabilities struct {
	// IdempotencyKey means that a send repeated under one key shows once.
	IdempotencyKey bool `json:"idempotencyKey,omitempty"`
	// IdempotencyWindowMs is how long the platform remembers a key. Zero means
	// for ever.
	IdempotencyWindowMs int64 `json:"idempotencyWindowMs,omitempty"`
	Reconcile           bool  `json:"reconcile,omitempty"`
	// ReplayUnknown prefers a duplicate to a parked message.
	ReplayUnknown   bool `json:"replayUnknown,omitempty"`
	RetryAfter      bool `json:"retryAfter,omitempty"`
	ReceiptRequired bool `json:"receiptRequired,omitempty"`
	Silent          bool `json:"silent,omitempty"`
	Fallback        bool `json:"fallback,omitempty"`
	Hooks           bool `json:"hooks,omitempty"`
	// Direct means that the adapter has Deliver. Prepared means that Deliver hands its
	// final to the Gateway's Submit, and posts nothing by itself.
	Direct   bool `json:"direct,omitempty"`
	Prepared bool `json:"prepared,omitempty"`
}
