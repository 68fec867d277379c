package feishuadapter

import (
	"bytes"
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"github.com/conform/conform/adapters/transport"
)

func (a *adapter) takePush(ctx context.Context, push *http.Request, body []byte) (status int, answer any) {
	key := a.Account.Connection["encryptKey"]
	pushed, readable := decrypt(key, body)
	if readable && pushed.Challenge != "" {
		// The check of the address is encrypted, and not signed.
		return http.StatusOK, object{"challenge": pushed.Challenge}
	}
	stamp := push.Header.Get("X-Lark-Request-Timestamp")
	signed := stamp + push.Header.Get("X-Lark-Request-Nonce") + key + string(body)
	if !transport.Proves(push.Header.Get("X-Lark-Signature"), fmt.Sprintf("%x", sha256.Sum256([]byte(signed)))) || !readable || isReplay(stamp) {
		return http.StatusUnauthorized, nil
	}
	return a.Pass(ctx, a.eventOf(pushed)), nil
}

// isReplay leaves room for Feishu's retries, which go on for over seven hours. The form of a
// stamp is not documented, so one that is no number passes.
func isReplay(stamp string) bool {
	seconds, err := strconv.ParseInt(stamp, 10, 64)
	return err == nil && time.Since(time.Unix(seconds, 0)) > 12*time.Hour
}

func decrypt(key string, body []byte) (pushed envelope, readable bool) {
	var sealed struct{ Encrypt []byte }
	if json.Unmarshal(body, &sealed) != nil || len(sealed.Encrypt) < 2*aes.BlockSize || len(sealed.Encrypt)%aes.BlockSize != 0 {
		return pushed, false
	}
	hash, iv, text := sha256.Sum256([]byte(key)), sealed.Encrypt[:aes.BlockSize], sealed.Encrypt[aes.BlockSize:]
	block, _ := aes.NewCipher(hash[:])
	cipher.NewCBCDecrypter(block, iv).CryptBlocks(text, text)
	// A decoder stops before the padding.
	err := json.NewDecoder(bytes.NewReader(text)).Decode(&pushed)
	return pushed, err == nil
}
