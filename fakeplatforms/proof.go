package fakeplatforms

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/base64"
	"encoding/pem"
	"math/big"
	"sync"
	"time"

	"github.com/golang-jwt/jwt/v5"
)

// Proof is how a push shows where it is from.
type Proof string

// The proofs. All but Genuine are a forger's.
const (
	Genuine    Proof = ""
	WrongProof Proof = "wrong"
	NoProof    Proof = "missing"
	// StaleProof is the platform's own, on a push of a day ago that someone has kept.
	StaleProof Proof = "stale"
)

// Time is when the proof was made.
func (p Proof) Time() time.Time {
	if p == StaleProof {
		return time.Now().Add(-24 * time.Hour)
	}
	return time.Now()
}

// Secret is what the sender of a push knows of a secret: all of it, a guess, or nothing.
func (p Proof) Secret(secret string) string {
	switch p {
	case WrongProof:
		return "not-the-secret"
	case NoProof:
		return ""
	default:
		return secret
	}
}

// HMAC is the HMAC-SHA256 of the parts, joined.
func HMAC(secret string, parts ...string) []byte {
	mac := hmac.New(sha256.New, []byte(secret))
	for _, part := range parts {
		mac.Write([]byte(part))
	}
	return mac.Sum(nil)
}

// SigningKeyID names the key with which every fake signs its JWTs.
const SigningKeyID = "conform"

var signingKey, forgersKey = sync.OnceValue(newSigningKey), sync.OnceValue(newSigningKey)

func newSigningKey() *tls.Certificate {
	key := must(rsa.GenerateKey(rand.Reader, 2048))
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: "conform simulated platform"}, NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().AddDate(1, 0, 0),
	}
	return &tls.Certificate{PrivateKey: key, Certificate: [][]byte{must(x509.CreateCertificate(rand.Reader, template, template, &key.PublicKey, key))}}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic("fakeplatforms: cannot sign: " + err.Error())
	}
	return value
}

// JWT signs the claims with RS256, under the platform's key or a forger's. It is empty for NoProof.
func (p Proof) JWT(claims Object) string {
	key := signingKey
	switch p {
	case NoProof:
		return ""
	case WrongProof:
		key = forgersKey
	default:
	}
	token := jwt.NewWithClaims(jwt.SigningMethodRS256, jwt.MapClaims(claims))
	token.Header["kid"] = SigningKeyID
	return must(token.SignedString(key().PrivateKey))
}

// SigningJWK is the public half of the platform's key, for a JSON Web Key Set.
func SigningJWK() Object {
	key, encode := signingKey().PrivateKey.(*rsa.PrivateKey), base64.RawURLEncoding.EncodeToString
	return Object{
		"kty": "RSA", "use": "sig", "alg": "RS256", "kid": SigningKeyID,
		"n": encode(key.N.Bytes()), "e": encode(big.NewInt(int64(key.E)).Bytes()),
	}
}

// SigningCertificate is the same as an X.509 certificate, in PEM.
func SigningCertificate() string {
	return string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: signingKey().Certificate[0]}))
}
