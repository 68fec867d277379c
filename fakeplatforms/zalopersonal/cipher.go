package zalopersonal

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/md5" //nolint:gosec // The protocol makes its login key so.
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"slices"
)

// key is for AES-256 in CBC mode, with an IV of zeros.
type key [32]byte

func sessionKey(cookie string) key { return sha256.Sum256([]byte(cookie)) }

// loginKey is made from two values that the client sends in the clear.
func loginKey(zcid, extension string) (k key, ok bool) {
	ofHash, _ := alternate(fmt.Sprintf("%X", md5.Sum([]byte(extension)))) //nolint:gosec // As above.
	even, odd := alternate(zcid)
	if len(odd) < 12 {
		return k, false
	}
	slices.Reverse(odd)
	return key(slices.Concat(ofHash[:8], even[:12], odd[:12])), true
}

func alternate(text string) (even, odd []byte) {
	for pair := range slices.Chunk([]byte(text), 2) {
		even, odd = append(even, pair[0]), append(odd, pair[1:]...)
	}
	return even, odd
}

func (k key) block() cipher.Block {
	// A key of this size is always good.
	block, _ := aes.NewCipher(k[:])
	return block
}

func (k key) seal(plain []byte) string {
	padding := aes.BlockSize - len(plain)%aes.BlockSize
	data := slices.Concat(plain, bytes.Repeat([]byte{byte(padding)}, padding))
	cipher.NewCBCEncrypter(k.block(), make([]byte, aes.BlockSize)).CryptBlocks(data, data)
	return base64.StdEncoding.EncodeToString(data)
}

// open gives nil, or noise, for what was not sealed with this key.
func (k key) open(sealed string) []byte {
	data, err := base64.StdEncoding.DecodeString(sealed)
	if err != nil || len(data) == 0 || len(data)%aes.BlockSize != 0 {
		return nil
	}
	cipher.NewCBCDecrypter(k.block(), make([]byte, aes.BlockSize)).CryptBlocks(data, data)
	return data[:max(0, len(data)-int(data[len(data)-1]))]
}
