package cos

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/md5"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/binary"
	"hash"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// passwordPadding fills a password to 32 bytes (ISO 32000-2, algorithm 2).
const passwordPadding = "\x28\xbf\x4e\x5e\x4e\x75\x8a\x41\x64\x00\x4e\x56\xff\xfa\x01\x08" +
	"\x2e\x2e\x00\xb6\xd0\x68\x3e\x80\x2f\x0c\xa9\xfe\x64\x53\x69\x7a"

// fileKey returns the file encryption key if password is the user's or the owner's, and else nil.
func fileKey(encrypt Value, id []byte, password string) []byte {
	for _, spelling := range spellings(password) {
		var key []byte
		if encrypt.Key("R").Int() >= 5 {
			key = aes256Key(encrypt, spelling[:min(len(spelling), 127)])
		} else {
			key = userKey(encrypt, id, spelling)
			if key == nil {
				key = userKey(encrypt, id, userPassword(encrypt, spelling))
			}
		}
		if key != nil {
			return key
		}
	}
	return nil
}

// spellings returns the bytes that a producer may have made of a password: UTF-8 as it
// was typed, normalised as revision 6 asks, and the PDFDocEncoding of earlier revisions.
func spellings(password string) [][]byte {
	codes := map[string]byte{}
	for code := range 256 {
		codes[DecodeText([]byte{byte(code)})] = byte(code)
	}
	var encoded []byte
	for _, r := range norm.NFC.String(password) {
		encoded = append(encoded, codes[string(r)])
	}
	const ignored = "\u00ad\u034f\u1806\u200b\u200c\u200d\u2060\ufe0e\ufe0f\ufeff" // from RFC 3454, table B.1
	kept := slices.DeleteFunc([]rune(password), func(r rune) bool { return strings.ContainsRune(ignored, r) })
	return slices.CompactFunc([][]byte{[]byte(password), norm.NFKC.Bytes([]byte(string(kept))), encoded}, bytes.Equal)
}

func padded(password []byte) []byte { return slices.Concat(password, []byte(passwordPadding))[:32] }

// keySize is the length in bytes of the key of revisions 2 to 4.
func keySize(encrypt Value) int {
	switch {
	case encrypt.Key("V").Int() == 4:
		return 16
	case encrypt.Key("V").Int() < 2 || encrypt.Key("R").Int() == 2:
		return 5
	}
	return min(max(encrypt.Key("Length").Int()/8, 5), 16)
}

// md5Key hashes seed and, from revision 3 on, the first rehashed bytes of the hash 50 times more.
func md5Key(encrypt Value, seed []byte, rehashed int) []byte {
	sum := md5.Sum(seed)
	for i := 0; i < 50 && encrypt.Key("R").Int() >= 3; i++ {
		sum = md5.Sum(sum[:rehashed])
	}
	return sum[:keySize(encrypt)]
}

// rc4Rounds applies RC4 once or, from revision 3 on, under 20 variants of the key. It is its own inverse.
func rc4Rounds(encrypt Value, key, data []byte) []byte {
	for round := 0; round == 0 || round < 20 && encrypt.Key("R").Int() >= 3; round++ {
		variant := slices.Clone(key)
		for i := range variant {
			variant[i] ^= byte(round)
		}
		data = applyRC4(variant, data)
	}
	return data
}

// userKey computes the key of revisions 2 to 4, and checks it against /U (algorithms 2 and 6).
func userKey(encrypt Value, id, password []byte) []byte {
	permissions := binary.LittleEndian.AppendUint32(nil, uint32(encrypt.Key("P").Int()))
	seed := slices.Concat(padded(password), encrypt.Key("O").Bytes()[:32], permissions, id)
	if encrypt.Key("R").Int() >= 4 && leavesMetadata(encrypt) {
		seed = append(seed, 0xff, 0xff, 0xff, 0xff)
	}
	key, known := md5Key(encrypt, seed, keySize(encrypt)), []byte(passwordPadding)
	if encrypt.Key("R").Int() >= 3 {
		sum := md5.Sum(append(known, id...))
		known = sum[:]
	}
	if !bytes.HasPrefix(encrypt.Key("U").Bytes(), rc4Rounds(encrypt, key, known)) {
		return nil
	}
	return key
}

// userPassword decrypts the user's password with the owner's (algorithm 7).
func userPassword(encrypt Value, owner []byte) []byte {
	return rc4Rounds(encrypt, md5Key(encrypt, padded(owner), md5.Size), encrypt.Key("O").Bytes()[:32])
}

// aes256Key checks a password and decrypts the key of revisions 5 and 6 (algorithm 2.A).
func aes256Key(encrypt Value, password []byte) []byte {
	revision := encrypt.Key("R").Int()
	for name, extra := range map[string][]byte{"U": nil, "O": encrypt.Key("U").Bytes()[:48]} {
		entry, key := encrypt.Key(name).Bytes(), encrypt.Key(name+"E").Bytes()
		want, validationSalt, keySalt := entry[:32], entry[32:40], entry[40:48]
		if len(key) >= 32 && bytes.Equal(want, passwordHash(revision, password, validationSalt, extra)) {
			block, _ := aes.NewCipher(passwordHash(revision, password, keySalt, extra))
			cipher.NewCBCDecrypter(block, make([]byte, aes.BlockSize)).CryptBlocks(key, key[:32])
			return key[:32]
		}
	}
	return nil
}

// passwordHash is algorithm 2.B, of which revision 5 has only the first step.
func passwordHash(revision int, password, salt, extra []byte) []byte {
	first := sha256.Sum256(slices.Concat(password, salt, extra))
	k := first[:]
	for round, done := 1, revision == 5; !done; round++ {
		e := bytes.Repeat(slices.Concat(password, k, extra), 64)
		block, _ := aes.NewCipher(k[:16])
		cipher.NewCBCEncrypter(block, k[16:32]).CryptBlocks(e, e)
		sum := 0 // modulo 3, the sum of a number's bytes equals the number
		for _, b := range e[:16] {
			sum += int(b)
		}
		next := []func() hash.Hash{sha256.New, sha512.New384, sha512.New}[sum%3]()
		next.Write(e)
		k, done = next.Sum(nil), round >= 64 && int(e[len(e)-1]) <= round-32
	}
	return k[:32]
}
