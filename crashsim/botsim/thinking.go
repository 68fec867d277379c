package botsim

import (
	"context"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/conform/conform/crashsim"
	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/fakeplatforms/model"
)

const (
	// piecesOfAnswer is about how many pieces an answer is streamed in.
	piecesOfAnswer = 6
	smallTalk      = "Hello. How can I help?"
)

// marks lists the markers in the model's answer to a question.
func (q *question) marks() []string {
	if len(q.Payloads) == 0 {
		return nil
	}
	return q.Payloads[0].Shows
}

// think is the model. It answers the questions in a prompt as their plans say.
func (s *sitting) think(ctx context.Context, prompt model.Prompt) iter.Seq[string] {
	s.mu.Lock()
	asked := s.askedIn(prompt)
	s.mu.Unlock()
	if len(asked) == 0 {
		return slices.Values([]string{smallTalk})
	}
	var texts []string
	for _, q := range asked {
		texts = append(texts, q.Payloads[0].Text)
	}
	last := asked[len(asked)-1]
	pieces, t := piecesOf(strings.Join(texts, "\n\n")), last.chat.trial
	if t == nil {
		s.stirNow()
		return slices.Values(pieces)
	}

	fault := s.meetPrompt(t)
	if fault.Kind == fake.ServerErrorBefore {
		return nil
	}
	return func(yield func(string) bool) {
		wait := fault.Wait
		for i, piece := range pieces {
			if !s.awaitPiece(ctx, t, wait, i == len(pieces)-1) || !yield(piece) {
				return
			}
			wait = last.Says.Think / piecesOfAnswer
		}
		s.noteIn(t, "model", "has answered")
	}
}

// askedIn finds the questions that a prompt puts. One that the model has answered may be there as
// context, so it counts only if there is no other.
func (s *sitting) askedIn(prompt model.Prompt) (asked []*question) {
	var latest *question
	for _, q := range s.questions {
		if q.said == nil || q.Says.Marker == "" || !strings.Contains(prompt.Text, q.Says.Marker) && !s.resumes(prompt, q) {
			continue
		}
		if latest == nil || q.askedAt.After(latest.askedAt) {
			latest = q
		}
		if !q.modelled {
			asked = append(asked, q)
		}
	}
	// Context from other chats is not this chat's to be answered in.
	asked = slices.DeleteFunc(asked, func(q *question) bool { return q.chat != latest.chat })
	if len(asked) == 0 && latest != nil {
		asked = []*question{latest}
	}
	for _, q := range asked {
		q.modelled, q.streamed = true, prompt.Streamed
	}
	return asked
}

// resumes reports whether a prompt goes on with a conversation whose answer a kill has kept from
// the user. A real model needs only to be told to continue.
func (s *sitting) resumes(prompt model.Prompt, q *question) bool {
	return q.chat.trial != nil && q.chat.trial.crashed && strings.Contains(prompt.Earlier, q.Says.Marker) && !s.isAnswered(q)
}

func (s *sitting) meetPrompt(t *trial) fake.Fault {
	const notedCalls = 5
	s.mu.Lock()
	t.holdAt(crashsim.OpModel)
	fault, first := t.faultAt(crashsim.Point{Op: crashsim.OpModel})
	t.modelCalls++
	noted := t.modelCalls <= notedCalls
	if first || fault.Kind == "" && t.modelCalls < mostRequests {
		s.stir(fault.Wait)
	}
	s.mu.Unlock()
	if noted {
		s.noteIn(t, "bot", "asks the model")
	}
	if noted && fault.Kind == fake.ServerErrorBefore {
		s.noteIn(t, "model", "answers with a server error")
	}
	return fault
}

// awaitPiece reports whether the next piece of an answer is to be given, once that is due.
func (s *sitting) awaitPiece(ctx context.Context, t *trial, wait time.Duration, isLast bool) bool {
	select {
	case <-time.After(wait):
	case <-ctx.Done():
		return false
	}
	s.mu.Lock()
	if isLast {
		t.holdAt(crashsim.OpStream)
	}
	held := s.holdsBack(t)
	s.stir(0)
	s.mu.Unlock()
	if held {
		select {
		case <-t.released:
		case <-ctx.Done():
		}
	}
	return !held
}

// piecesOf cuts text between words.
func piecesOf(text string) (pieces []string) {
	words := strings.SplitAfter(text, " ")
	for run := range slices.Chunk(words, max(1, len(words)/piecesOfAnswer)) {
		pieces = append(pieces, strings.Join(run, ""))
	}
	return pieces
}
