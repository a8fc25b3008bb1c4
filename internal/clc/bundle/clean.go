package bundle

import (
	"encoding/binary"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// Clean returns a source as UTF-8 without byte order marks or NULs, in which
// every line ends in "\n". It reads UTF-8, UTF-16 and UTF-32, and takes bytes
// that are none of these for Latin-1.
func Clean(text string) string {
	text = strings.TrimRight(decode(text), "\x00\x1a") // a C string's or a DOS file's end
	for _, pair := range [...][2]string{{"\ufeff", ""}, {"\x00", " "}, {"\r\r\n", "\n"}, {"\r\n", "\n"}, {"\r", "\n"}} {
		text = strings.ReplaceAll(text, pair[0], pair[1])
	}
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	return text
}

func decode(text string) string {
	switch {
	case strings.HasPrefix(text, "\xff\xfe\x00\x00"):
		return decodeUTF32([]byte(text), binary.LittleEndian)
	case strings.HasPrefix(text, "\x00\x00\xfe\xff"):
		return decodeUTF32([]byte(text), binary.BigEndian)
	case strings.HasPrefix(text, "\xff\xfe") || startsWide(text, 1):
		return decodeUTF16([]byte(text), binary.LittleEndian)
	case strings.HasPrefix(text, "\xfe\xff") || startsWide(text, 0):
		return decodeUTF16([]byte(text), binary.BigEndian)
	case utf8.ValidString(text):
		return text
	}
	var out strings.Builder
	for text != "" {
		r, n := utf8.DecodeRuneInString(text)
		if r == utf8.RuneError && n == 1 {
			r = rune(text[0])
		}
		out.WriteRune(r)
		text = text[n:]
	}
	return out.String()
}

// startsWide reports whether text starts with two 16-bit characters whose high
// byte, at the given index of each, is zero.
func startsWide(text string, high int) bool {
	return len(text) >= 4 && text[high] == 0 && text[high+2] == 0 && text[1-high] != 0 && text[3-high] != 0
}

func decodeUTF16(data []byte, order binary.ByteOrder) string {
	units := make([]uint16, len(data)/2)
	for i := range units {
		units[i] = order.Uint16(data[2*i:])
	}
	return string(utf16.Decode(units))
}

func decodeUTF32(data []byte, order binary.ByteOrder) string {
	runes := make([]rune, len(data)/4)
	for i := range runes {
		runes[i] = rune(order.Uint32(data[4*i:]))
	}
	return string(runes)
}
