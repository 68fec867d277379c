package lifecycle

// Record is the durable trace of a platform message: one that came in, or a tagged one
// that went out.
type Record struct {
	ID     string       `json:"id"`
	Status RecordStatus `json:"status"`
	// Sequence orders the open records of a store.
	Sequence int64 `json:"sequence,omitempty"`
	// Event has its payloads only while the record is open.
	Event     Event  `json:"event"`
	CreatedAt Millis `json:"createdAt"`
}

// RecordStatus is where a record stands.
type RecordStatus string

// The statuses.
const (
	// RecordOpen waits for its handler to finish.
	RecordOpen    RecordStatus = "open"
	RecordHandled RecordStatus = "handled"
	// RecordEcho was dropped as the echo of a gateway's failure notice.
	RecordEcho RecordStatus = "echo"
	// RecordNotice is an entry in the registry of sent notices.
	RecordNotice RecordStatus = "notice"
)

// RecordStore is a Store that also keeps records. Receiving needs one.
type RecordStore interface {
	Store
	// PutRecord replaces the record that has the same ID. It is a Synced write.
	PutRecord(record Record) error
	GetRecord(id string) (record Record, found bool, err error)
	// OpenRecords lists those with the status RecordOpen, in order of Sequence.
	OpenRecords() ([]Record, error)
}

func (r Record) closedAs(status RecordStatus) Record {
	r.Status, r.Event.Message.Payloads, r.Event.Message.Raw = status, nil, nil
	return r
}
