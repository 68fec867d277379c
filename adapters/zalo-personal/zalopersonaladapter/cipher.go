package zalopersonaladapter

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/md5" //nolint:gosec // The protocol calls for it.
	"encoding/json"
	"errors"
	"fmt"
	"slices"
)

var errNotSealed = errors.New("the answer is not sealed with the session's key")

// seal is AES in CBC mode, with an IV of zeros and PKCS #7 padding.
func seal(key cipher.Block, plain []byte) []byte {
	padding := aes.BlockSize - len(plain)%aes.BlockSize
	sealed := slices.Concat(plain, bytes.Repeat([]byte{byte(padding)}, padding))
	cipher.NewCBCEncrypter(key, make([]byte, aes.BlockSize)).CryptBlocks(sealed, sealed)
	return sealed
}

func unseal(key cipher.Block, sealed []byte, into any) error {
	if len(sealed) == 0 || len(sealed)%aes.BlockSize != 0 {
		return errNotSealed
	}
	plain := make([]byte, len(sealed))
	cipher.NewCBCDecrypter(key, make([]byte, aes.BlockSize)).CryptBlocks(plain, sealed)
	// A decoder stops before the padding.
	return json.NewDecoder(bytes.NewReader(plain)).Decode(into)
}

// keyOf takes 32 characters, which are always a good key.
func keyOf(text string) cipher.Block {
	key, _ := aes.NewCipher([]byte(text))
	return key
}

func hash(text string) string { return fmt.Sprintf("%x", md5.Sum([]byte(text))) } //nolint:gosec // As above.

// pick takes every second character, from the first or, with a negative step, the last.
func pick(text string, count, step int) string {
	picked, at := make([]byte, count), 0
	if step < 0 {
		at = len(text) - 1
	}
	for i := range picked {
		picked[i] = text[at+i*step]
	}
	return string(picked)
}
