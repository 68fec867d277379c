package discord

import (
	"slices"
	"sort"
	"strconv"

	fake "github.com/conform/conform/fakeplatforms"
)

const (
	defaultPage = 50
	pageLimit   = 100
)

func history(r *request, in channel) (any, *fake.Refusal) {
	limit := defaultPage
	if given, isSet := r.Params().Lookup("limit"); isSet {
		if limit, _ = strconv.Atoi(given); limit < 1 {
			return nil, formError("limit", "NUMBER_TYPE_MIN", "int value should be greater than or equal to 1.")
		} else if limit > pageLimit {
			return nil, formError("limit", "NUMBER_TYPE_MAX", "int value should be less than or equal to 100.")
		}
	}
	messages := slices.DeleteFunc(slices.Clone(in.chat.Timeline()), func(m *fake.Message) bool { return in.message(m.ID) == nil })
	from, to, refusal := pageOf(r.Params(), messages, limit)
	if refusal != nil {
		return nil, refusal
	}
	page := []*wireMessage{}
	for _, message := range slices.Backward(messages[max(from, 0):min(to, len(messages))]) {
		page = append(page, onWire(r.Account, in.chat, message))
	}
	return page, nil
}

// pageOf gives bounds that may lie outside messages.
func pageOf(params *fake.Params, messages []*fake.Message, limit int) (from, to int, refusal *fake.Refusal) {
	for _, cursor := range []struct {
		name string
		// The page starts back places before the first message whose id is at least the cursor plus skip.
		skip uint64
		back int
	}{{"around", 0, limit / 2}, {"before", 0, limit}, {"after", 1, 0}} {
		id := params.Get(cursor.name)
		if id == "" {
			continue
		}
		if snowflake(id) == 0 && id != "0" {
			return 0, 0, notSnowflake(cursor.name, id)
		}
		first := sort.Search(len(messages), func(i int) bool { return snowflake(messages[i].ID) >= snowflake(id)+cursor.skip })
		return first - cursor.back, first - cursor.back + limit, nil
	}
	return len(messages) - limit, len(messages), nil
}
