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
	Origin string `json:"origin,omitempty"`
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
}
