package clc

import (
	"fmt"
	"strings"
)

// SplitOptions splits a string of build options at white space. Single or
// double quotes keep a part together and are removed. A backslash escapes a
// quote, and is otherwise an ordinary character, as in Windows paths. The only
// error is a quote that is never closed.
func SplitOptions(options string) ([]string, error) {
	var (
		words  []string
		word   []byte
		inWord bool
		quote  byte
	)
	for i := 0; i < len(options); i++ {
		switch c := options[i]; {
		case c == '\\' && i+1 < len(options) && isQuote(options[i+1]):
			i++
			word, inWord = append(word, options[i]), true
		case quote != 0 && c == quote:
			quote = 0
		case quote == 0 && isQuote(c):
			quote, inWord = c, true
		case quote != 0 || strings.IndexByte(" \t\r\n\v\f", c) < 0:
			word, inWord = append(word, c), true
		case inWord:
			words = append(words, string(word))
			word, inWord = word[:0], false
		}
	}
	if quote != 0 {
		return nil, fmt.Errorf("build options %q: the quote %c is never closed", options, quote)
	}
	if inWord {
		words = append(words, string(word))
	}
	return words, nil
}

func isQuote(c byte) bool { return c == '"' || c == '\'' }
