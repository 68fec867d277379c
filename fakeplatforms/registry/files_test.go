package registry_test

import (
	"net/http"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/fakeplatforms/internal/rig"
	"github.com/conform/conform/fakeplatforms/registry"
)

var _ = Describe("a human's file", func() {
	It("is promised by just the platforms that can announce one", func() {
		for _, dialect := range registry.All() {
			_, attaches := dialect.(fake.Attacher)
			Expect(dialect.Profile().Inbound.Captions).To(Equal(attaches), dialect.Profile().Name)
		}
	})

	DescribeTable("can be downloaded",
		// With a field, the answer at path holds the file's address there.
		func(platform, path, field string) {
			world := rigOf(platform)
			world.Say(fake.Message{Chat: world.Direct, Text: "Look", Files: []fake.File{{Name: "a & b.bin", Data: []byte("bytes")}}})
			file := world.LastMessage().Files[0]
			names := strings.NewReplacer("$ID", strings.TrimPrefix(file.ID, "mxc://"), "$URL", file.URL, "$TOKEN", world.Bot.Token)
			get := func(address string) rig.Answer {
				return world.Do(http.MethodGet, strings.TrimPrefix(address, world.URL()), http.Header{"Authorization": {"Bearer " + world.Bot.Token}}, nil)
			}
			answer := get(names.Replace(path))
			if field != "" {
				answer = get(answer.Text(field))
			}
			Expect(answer.Body).To(Equal("bytes"))
		},
		EntryDescription("on %[1]s"),
		Entry(nil, "discord", "$URL", ""),
		Entry(nil, "matrix", "/_matrix/client/v1/media/download/$ID", ""),
		Entry(nil, "mattermost", "/api/v4/files/$ID", ""),
		Entry(nil, "slack", "/api/files.info?file=$ID", "file.url_private"),
		Entry(nil, "telegram", "/file/bot$TOKEN/files/$ID", ""),
		Entry(nil, "whatsapp", "/v23.0/$ID", "url"),
	)
})
