package crashsim

import (
	"time"

	fake "github.com/conform/conform/fakeplatforms"
)

// The points of a whole bot, beside offers, acknowledgements and requests.
const (
	// OpModel is its request to the model, and OpStream the middle of the model's answer.
	OpModel  Op = "model"
	OpStream Op = "stream"
	// OpFinal is the write that holds the end of the model's answer.
	OpFinal Op = "final"
	// OpRefusal is the platform's answer to a request that met a fault.
	OpRefusal Op = "refusal"
	// OpAnswer is when a question has been answered and acknowledged.
	OpAnswer Op = "answer"
	// OpReceive is every request for events, for as long as a fault's Wait.
	OpReceive = Op(fake.Receive)
)

// Habit is what a whole bot does when nothing goes wrong.
type Habit struct {
	// Answers has each route on which it answers, and Home the plainest of those.
	Answers map[Route]*Usual
	Home    Route
	Via     fake.Transport
	// Acks says that it acknowledges events, and AcksFirst that it does before its answer has landed.
	Acks, AcksFirst bool
	// Models says that it asks a model, and Streams that it has the answer streamed.
	Models, Streams bool
	// Endless says that it did not stop posting, so that nothing else could be learned.
	Endless bool
	// Gaps holds the endpoints that it calls, the fake lacks, and it can answer without.
	Gaps []string
}

// Usual is what one answer looks like.
type Usual struct {
	// Messages is the least that one has. Varies says that some have more.
	Messages int
	Varies   bool
	Kind     fake.Kind
	// Echoes is how many of them show the question's marker, and Relays how many the model's first.
	Echoes, Relays int
	// Wording holds the text of each, less markers and numbers, if that is always the same.
	// Drafts holds in the same way what shows for a while, and is then replaced or removed.
	Wording, Drafts []string
	// Writes is the least of each sort of request that one takes.
	Writes   map[fake.Effect]int
	InThread bool
}

// Outside is what could be seen of a whole bot in one run of a plan.
type Outside struct {
	Habit     *Habit
	Exchanges []*Exchange
	// Stops holds each time that the bot was killed, or exited.
	Stops []fake.Moment
	// Waited is the silence after which the run ended. Hasty says that an answer was
	// unfinished then, and that a second run would wait longer.
	Waited time.Duration
	Hasty  bool
	// ModelCalls counts the requests to the model, and Gaps holds the endpoints that the fake lacked.
	ModelCalls int
	Gaps       []string
	// Echoed says that the platform told it of messages that a bot wrote.
	Echoed bool
	// Unseen, if set, says why this bot cannot be put through the plan.
	Unseen string
}

// Exchange is a question to a whole bot, and what came of it.
type Exchange struct {
	*Said
	Usual *Usual
	// Answer holds the messages that stand for its answer, Drafts the previews that are left,
	// and Strays what belongs to it and is in another chat.
	Answer, Drafts, Strays []*fake.Message
	// Pieces is how many a whole answer has, and Missing how many of them do not show.
	Pieces, Missing int
	// Copies holds the messages with the piece that is repeated most, and Extra how often it is.
	Copies []*fake.Message
	Extra  int
	// Early and Late are two pieces that stand the wrong way round.
	Early, Late *fake.Message
}
