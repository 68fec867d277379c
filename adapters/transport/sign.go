package transport

import (
	"crypto/hmac"
	"crypto/sha256"
)

// HMAC is the HMAC-SHA256 of a message.
func HMAC(secret string, message []byte) []byte {
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write(message)
	return mac.Sum(nil)
}

// Proves compares a signature or a token with the wanted one in constant time. An empty one
// proves nothing.
func Proves(given, wanted string) bool {
	return given != "" && hmac.Equal([]byte(given), []byte(wanted))
}
