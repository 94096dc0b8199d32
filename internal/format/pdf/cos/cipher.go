package cos

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/md5"
	"crypto/rand"
	"crypto/rc4"
	"slices"
)

// Cipher is a file's standard security handler with its key known (ISO
// 32000-2, 7.6.3). pdfcpu keeps its own private, and we need one to write a
// file under the same passwords and to read superseded objects.
type Cipher struct {
	key              []byte
	strings, streams string // crypt filter methods: V2, AESV2, AESV3, or none of these
}

func newCipher(encrypt Value, key []byte) *Cipher {
	if encrypt.Key("V").Int() < 4 {
		return &Cipher{key, "V2", "V2"}
	}
	method := func(use string) string { return encrypt.Key("CF").Key(encrypt.Key(use).Name()).Key("CFM").Name() }
	return &Cipher{key, method("StrF"), method("StmF")}
}

// EncryptString encrypts a string of the object with that number and generation 0.
func (c *Cipher) EncryptString(number int, data []byte) []byte {
	return c.apply(c.strings, number, 0, data, encryptAES)
}

// EncryptStream encrypts the data of the stream with that number and generation 0.
func (c *Cipher) EncryptStream(number int, data []byte) []byte {
	return c.apply(c.streams, number, 0, data, encryptAES)
}

func (c *Cipher) apply(method string, number, generation int, data []byte, withAES func(cipher.Block, []byte) []byte) []byte {
	key := c.key
	if method == "V2" || method == "AESV2" {
		seed := append(slices.Clone(key), byte(number), byte(number>>8), byte(number>>16), byte(generation), byte(generation>>8))
		if method == "AESV2" {
			seed = append(seed, "sAlT"...)
		}
		sum := md5.Sum(seed)
		key = sum[:min(len(key)+5, len(sum))]
	}
	// pdfcpu has opened the file with this key, so its length suits the method.
	switch method {
	case "V2":
		stream, _ := rc4.NewCipher(key)
		out := make([]byte, len(data))
		stream.XORKeyStream(out, data)
		return out
	case "AESV2", "AESV3":
		block, _ := aes.NewCipher(key)
		return withAES(block, data)
	}
	return data
}

func encryptAES(block cipher.Block, data []byte) []byte {
	padding := aes.BlockSize - len(data)%aes.BlockSize
	out := slices.Concat(make([]byte, aes.BlockSize), data, bytes.Repeat([]byte{byte(padding)}, padding))
	iv, body := out[:aes.BlockSize], out[aes.BlockSize:]
	_, _ = rand.Read(iv) // never fails
	cipher.NewCBCEncrypter(block, iv).CryptBlocks(body, body)
	return out
}

func decryptAES(block cipher.Block, data []byte) []byte {
	size := len(data)/aes.BlockSize*aes.BlockSize - aes.BlockSize
	if size <= 0 {
		return nil
	}
	out := make([]byte, size)
	cipher.NewCBCDecrypter(block, data[:aes.BlockSize]).CryptBlocks(out, data[aes.BlockSize:][:size])
	if padding := int(out[size-1]); padding <= aes.BlockSize {
		return out[:size-padding]
	}
	return out
}
