package fakeplatforms_test

import (
	"net/http"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	fake "github.com/conform/conform/fakeplatforms"
	"github.com/conform/conform/fakeplatforms/internal/rig"
	"github.com/conform/conform/fakeplatforms/qa"
)

// exchanger gives its token for a client's secret.
type exchanger struct{ qa.Dialect }

var exchangerRoutes = fake.NewRouter(map[string]fake.Endpoint{
	"POST /{tenant}/token": {Handle: func(call *fake.Call) fake.Response {
		return fake.JSON(http.StatusOK, fake.Object{"token": call.Account.Token, "tenant": call.HTTP.PathValue("tenant")})
	}},
})

func (e exchanger) Identity(serial int64, secret string) fake.Identity {
	identity := e.Dialect.Identity(serial, secret)
	identity.ClientSecret = "client-" + secret
	return identity
}

func (exchanger) Route(call *fake.Call) (fake.Credential, fake.Endpoint) {
	_, secret := call.ClientCredentials()
	return fake.Credential{ClientSecret: secret}, exchangerRoutes.Find(call, &fake.Refusal{Status: http.StatusNotFound})
}

var _ = Describe("a token that is got by an exchange", func() {
	exchange := func(path, secret string) rig.Answer {
		return world.Send(path, "application/x-www-form-urlencoded", []byte("client_secret="+secret))
	}
	BeforeEach(func() { world = rig.New(exchanger{}) })

	It("is given for the secret in the settings", func() {
		answer := exchange("/shop/token", world.Bot.Settings()["token"])
		Expect(answer.Text("token")).To(Equal(world.Bot.Token))
		Expect(answer.Text("tenant")).To(Equal("shop"))
	})

	It("is not given for the token itself, or on another path", func() {
		Expect(exchange("/shop/token", world.Bot.Token).Status).To(Equal(http.StatusUnauthorized))
		Expect(exchange("/token", world.Bot.ClientSecret).Status).To(Equal(http.StatusNotFound))
	})
})
