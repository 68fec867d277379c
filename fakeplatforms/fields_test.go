package fakeplatforms_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	fake "github.com/conform/conform/fakeplatforms"
)

var _ = Describe("A request's fields", func() {
	It("are not kept unless that is asked for", func() {
		post(nil)
		Expect(world.LastRequest().Fields).To(BeEmpty())
	})

	It("are flat and in order, with no key, credential or spelled-out default", func() {
		world.Bot.KeepFields()
		post(fields{"key": "k1", "token": world.Bot.Token, "silent": false, "metadata": fields{"run": 7}, "buttons": []fields{{"label": "Yes"}, {"label": "No"}}})
		Expect(world.LastRequest().Fields).To(Equal([]fake.Field{
			{Name: "buttons/0/label", Value: "Yes"}, {Name: "buttons/1/label", Value: "No"}, {Name: "chat", Value: world.Group},
			{Name: "metadata/run", Value: "7", Hidden: true}, {Name: "text", Value: "hello"},
		}))
	})
})
