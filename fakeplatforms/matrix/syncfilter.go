package matrix

import (
	"encoding/json"
	"slices"
	"strings"

	fake "github.com/conform/conform/fakeplatforms"
)

const timelineLimit = 100

// syncFilter is the part of a filter that bears on rooms and their timelines.
type syncFilter struct {
	Rooms    []string `json:"rooms"`
	NotRooms []string `json:"not_rooms"`
	Timeline struct {
		filter
		Limit int `json:"limit"`
	} `json:"timeline"`
}

// readSyncFilter takes a filter's id, or the filter itself.
func readSyncFilter(given string) (syncFilter, *fake.Refusal) {
	var whole struct {
		Room syncFilter `json:"room"`
	}
	f := &whole.Room
	f.Timeline.Limit = defaultPage
	if given == "" {
		return *f, nil
	}
	definition, found := []byte(given), true
	if !strings.HasPrefix(given, "{") {
		definition, found = storedFilter(given)
	}
	switch {
	case !found:
		return *f, badParameter("No such filter")
	case json.Unmarshal(definition, &whole) != nil || f.Timeline.Limit < 0:
		return *f, badRequest("M_NOT_JSON", "Invalid filter JSON")
	}
	f.Timeline.Limit = min(f.Timeline.Limit, timelineLimit)
	return *f, nil
}

func (f syncFilter) allowsRoom(room *fake.Chat) bool {
	return (f.Rooms == nil || slices.Contains(f.Rooms, room.ID)) && !slices.Contains(f.NotRooms, room.ID)
}

func (f syncFilter) allowsEvent(e *fake.Event) bool {
	entry := entryOf(e)
	return entry != nil && f.allowsRoom(e.Chat) && f.Timeline.allows(entry)
}
