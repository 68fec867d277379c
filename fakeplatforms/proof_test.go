package fakeplatforms_test

import (
	"github.com/golang-jwt/jwt/v5"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	fake "github.com/conform/conform/fakeplatforms"
)

var _ = Describe("a JWT on a push", func() {
	It("verifies against the published certificate, unless it is forged", func() {
		published := func(*jwt.Token) (any, error) { return jwt.ParseRSAPublicKeyFromPEM([]byte(fake.SigningCertificate())) }
		claims := fake.Object{"aud": "bot"}
		Expect(jwt.Parse(fake.Genuine.JWT(claims), published, jwt.WithAudience("bot"))).To(HaveField("Header", HaveKeyWithValue("kid", fake.SigningJWK()["kid"])))
		_, err := jwt.Parse(fake.WrongProof.JWT(claims), published)
		Expect(err).To(MatchError(jwt.ErrTokenSignatureInvalid))
		Expect(fake.NoProof.JWT(claims)).To(BeEmpty())
	})
})
