package nostr

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/btcsuite/btcd/btcec/v2"
	"github.com/btcsuite/btcd/btcec/v2/schnorr"
)

const ivMark = "?iv="

func digest(of ...any) []byte {
	sum := sha256.Sum256(fmt.Appendln(nil, of...))
	return sum[:]
}

func keyFrom(seed any) *btcec.PrivateKey {
	var key btcec.PrivateKey
	key.Key.SetByteSlice(digest(seed))
	return &key
}

func publicOf(key *btcec.PrivateKey) string {
	return hex.EncodeToString(schnorr.SerializePubKey(key.PubKey()))
}

func parsePublic(key string) (*btcec.PublicKey, error) {
	raw, err := hex.DecodeString(key)
	if err != nil {
		return nil, err
	}
	return schnorr.ParsePubKey(raw)
}

// encrypt writes NIP-04's content, with an IV from the start of seed.
func encrypt(text string, key, seed []byte) string {
	block, _ := aes.NewCipher(key)
	padding, iv := aes.BlockSize-len(text)%aes.BlockSize, seed[:aes.BlockSize]
	data := append([]byte(text), bytes.Repeat([]byte{byte(padding)}, padding)...)
	cipher.NewCBCEncrypter(block, iv).CryptBlocks(data, data)
	return base64.StdEncoding.EncodeToString(data) + ivMark + base64.StdEncoding.EncodeToString(iv)
}

func decrypt(content string, key []byte) (text string, readable bool) {
	encodedData, encodedIV, _ := strings.Cut(content, ivMark)
	data, dataErr := base64.StdEncoding.DecodeString(encodedData)
	iv, ivErr := base64.StdEncoding.DecodeString(encodedIV)
	if dataErr != nil || ivErr != nil || len(iv) != aes.BlockSize || len(data) == 0 || len(data)%aes.BlockSize != 0 {
		return "", false
	}
	block, _ := aes.NewCipher(key)
	cipher.NewCBCDecrypter(block, iv).CryptBlocks(data, data)
	last := data[len(data)-1:]
	data, padded := bytes.CutSuffix(data, bytes.Repeat(last, int(last[0])))
	return string(data), padded && last[0] > 0 && utf8.Valid(data)
}
