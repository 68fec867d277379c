package matrix_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	fake "github.com/conform/conform/fakeplatforms"
)

// side is one of the two servers. Its bot has no power in room and elsewhere, and is not in closed.
type side struct {
	url                     string
	bot, other              *fake.Account
	room, elsewhere, closed string
}

// These, like the suite's own variables, belong to the side that was entered last.
var (
	other             *fake.Account
	elsewhere, closed string
)

func (s side) enter() {
	baseURL, bot, other, room, elsewhere, closed = s.url, s.bot, s.other, s.room, s.elsewhere, s.closed
}

// newRoom has the other user make a room on Dendrite.
func (s side) newRoom() string {
	s.enter()
	made := callWith(bearer(other.Token), http.MethodPost, v3+"/createRoom", object{"preset": "public_chat", "room_version": "11"})
	Expect(made).To(succeed())
	return made.get("room_id").Str
}

func (s side) newJoinedRoom() string {
	room = s.newRoom()
	Expect(call(http.MethodPost, inRoom("/join"), object{})).To(succeed())
	awaitInSync(bot.UserID)
	return room
}

// with runs do with one of the suite's variables changed.
func with[V, R any](variable *V, value V, do func() R) R {
	defer func(was V) { *variable = was }(*variable)
	*variable = value
	return do()
}

// awaitInSync is needed since Dendrite answers a write before it can be read.
func awaitInSync(text string) {
	GinkgoHelper()
	Eventually(func() string { return firstSync().get(timeline("events")).Raw }, "30s").Should(ContainSubstring(text))
}

// landed notes the answer to a send, and gives the event's id once it can be read.
func landed(a answer) string {
	GinkgoHelper()
	id := note(a, "event_id").id()
	awaitInSync(id)
	return id
}

var (
	transcript []string
	eventIDs   = regexp.MustCompile(`\$[\w-]{43}`)
)

// note adds to the transcript what a client can act on: the status, the errcode and the named
// parts of the body. The prose of an error is left out.
func note(a answer, paths ...string) answer {
	line := strings.TrimSpace(fmt.Sprint(a.Status, " ", a.Code))
	for _, path := range paths {
		sorted, err := json.Marshal(a.get(path).Value())
		Expect(err).NotTo(HaveOccurred())
		line += " " + string(sorted)
	}
	transcript = append(transcript, line)
	return a
}

// play gives a story's transcript, with names for the ids. Events are numbered as they first appear.
func (s side) play(story func()) (lines []string) {
	s.enter()
	transcript = nil
	story()
	names := strings.NewReplacer(s.bot.UserID, "@bot", s.other.UserID, "@other", s.room, "!room")
	var ids []string
	for _, line := range transcript {
		lines = append(lines, eventIDs.ReplaceAllStringFunc(names.Replace(line), func(id string) string {
			if !slices.Contains(ids, id) {
				ids = append(ids, id)
			}
			return fmt.Sprint("$", slices.Index(ids, id)+1)
		}))
	}
	return lines
}

func sent(words string) string { return landed(send(text(words))) }

func theirs(words string) string { return with(&bot, other, func() string { return sent(words) }) }

func sentElsewhere() string { return with(&room, elsewhere, func() string { return sent("far") }) }

func sendNumbers(count int) (ids []string) {
	for i := range count {
		ids = append(ids, sent(strconv.Itoa(i)))
	}
	return ids
}

func stored(id string) answer { return get(inRoom("/event/" + id)) }

// onlyMessages leaves out the state events, which only Dendrite has in a timeline.
const onlyMessages = `{"types":["m.room.message"]}`

func page(query string) answer {
	return get(inRoom("/messages?filter=" + url.QueryEscape(onlyMessages) + "&" + query))
}

func timelineFilter(filter string) string { return `{"room":{"timeline":` + filter + `}}` }

func inline(filter string) string { return "&filter=" + url.QueryEscape(timelineFilter(filter)) }

func firstSync() answer { return get(v3 + "/sync") }

// timeline is a path in the room's timeline in a sync.
func timeline(path string) string { return "rooms.join." + gjson.Escape(room) + ".timeline." + path }
