package crashsim

import (
	"cmp"
	"fmt"
	"slices"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/lifecycle"
)

// misspelling finds a keyword that means nothing. It would reach the adapter, which might be
// blamed for what it made of it.
func (p *Plan) misspelling() error {
	err := among("allowBots", p.AllowBots, lifecycle.BotsOff, lifecycle.BotsMentions, lifecycle.BotsOn)
	for i, step := range p.Steps {
		if wrong := step.misspelling(); wrong != nil {
			return fmt.Errorf("in step %d, %w", i+1, wrong)
		}
	}
	return err
}

func (s Step) misspelling() error {
	err := cmp.Or(
		among("reply", s.Route.Reply, PlainReply, QuoteReply, ReplyToDeleted),
		among("relation", s.Route.Relation, lifecycle.RelationReply, lifecycle.RelationFollowup, lifecycle.RelationBroadcast, lifecycle.RelationSystem),
	)
	if s.Live != nil {
		err = cmp.Or(err, among("mode", s.Live.Mode, lifecycle.LivePartial, lifecycle.LiveBlock, lifecycle.LiveProgress, lifecycle.LiveNative))
	}
	if s.Says != nil {
		err = cmp.Or(err, among("tag", s.Says.Tag, SameTag, MangledTag), among("forged", s.Says.Forged, fake.WrongProof, fake.NoProof, fake.StaleProof))
	}
	for _, payload := range s.Payloads {
		err = cmp.Or(err, among("format", payload.Format, lifecycle.Plain, lifecycle.Markdown))
		for _, file := range payload.Files {
			err = cmp.Or(err, among("kind", file.Kind, lifecycle.AttachmentImage, lifecycle.AttachmentFile, lifecycle.AttachmentVoice))
		}
	}
	return err
}

// among also passes a word that is left out.
func among[Word ~string](field string, word Word, choices ...Word) error {
	if word == "" || slices.Contains(choices, word) {
		return nil
	}
	return fmt.Errorf("%s cannot be %q: choose from %q", field, word, choices)
}
