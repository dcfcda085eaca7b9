package literal

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

var (
	fileExtensions = strings.Fields(`txt md pdf doc docx xls xlsx csv tsv ppt pptx json yaml yml toml xml html htm png jpg jpeg gif svg zip
		gz tar py js ts tsx jsx go rs rb sh java c h cpp css log ini cfg conf env pem key pub sql db bin exe mp3 mp4 mov ipynb lock tf pl ps`)
	unspaced = []*unicode.RangeTable{unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Hangul}
)

// Scan returns the typed values in a text, in order. It takes time in proportion to the text.
func Scan(text string) []Value {
	var values []Value
	for value, ok := next(text, 0); ok; value, ok = next(text, value.End) {
		values = append(values, value)
	}
	return values
}

// The classes of ASCII bytes. A run of letters and marks is a chunk, and only one with a mark can be a value.
const (
	separator = iota
	letter
	mark
)

var classes = func() (table [utf8.RuneSelf]uint8) {
	for c := range table {
		switch {
		case unicode.IsLetter(rune(c)):
			table[c] = letter
		case strings.ContainsRune("0123456789@./_-+~%", rune(c)):
			table[c] = mark
		}
	}
	return table
}()

// classAt is for what is not ASCII. It keeps invisible characters and look-alike letters inside a chunk, where they change its key.
// Scripts that are written without spaces end one.
func classAt(text string, at int) (class uint8, size int) {
	r, size := utf8.DecodeRuneInString(text[at:])
	if unicode.In(r, unicode.Z, unicode.P, unicode.S) || unicode.In(r, unspaced...) || r == 'ー' {
		return separator, size
	}
	return letter, size
}

func next(text string, at int) (Value, bool) {
	for at < len(text) {
		at = skipPlainWords(text, at)
		start, marked := at, false
		class, size := uint8(letter), 0
		for at < len(text) {
			if c := text[at]; c < utf8.RuneSelf {
				class, size = classes[c], 1
			} else {
				class, size = classAt(text, at)
			}
			if class == separator {
				break
			}
			marked, at = marked || class == mark, at+size
		}
		if at > start && (marked || strings.HasPrefix(text[at:], ":")) {
			if value, ok := classify(text, start, at); ok {
				return value, true
			}
		}
		if class == separator {
			at += size
		}
	}
	return Value{}, false
}

// skipPlainWords passes over ASCII letters up to the last space among them. They are most of prose, and hold no value.
func skipPlainWords(text string, from int) int {
	end := from
	for end < len(text) && plainBytes[text[end]] {
		end++
	}
	return from + strings.LastIndexByte(text[from:end], ' ') + 1
}

var plainBytes = func() (table [256]bool) {
	for c, class := range classes {
		table[c] = class == letter || c == ' '
	}
	return table
}()

func classify(text string, start, end int) (Value, bool) {
	if strings.HasPrefix(text[end:], "://") {
		return scanURL(text, start+strings.LastIndexAny(text[start:end], "./_@")+1)
	}
	if end-start == 1 && strings.HasPrefix(text[end:], `:\`) {
		return scanDrivePath(text, start), true
	}
	for end > start && (text[end-1] == '.' || text[end-1] == '-' || text[end-1] == '_') && !strings.HasSuffix(text[start:end], "/..") {
		end--
	}
	for start < end && (text[start] == '@' || text[start] == '_' || text[start] == '-' && !digitAt(text, start+1)) {
		start++
	}
	chunk := text[start:end]
	if !hasValueMark(chunk) {
		return Value{}, false
	}
	if value, ok := scanNumeric(text, start, end); ok {
		return value, true
	}
	if dot := strings.LastIndexByte(chunk, '.'); dot > 0 && digitAt(chunk, 0) && (chunk[dot-1] == '%' || capitalised(chunk[dot+1:]) && !isSuffix(chunk[dot+1:])) {
		if value, ok := scanNumeric(text, start, start+dot); ok {
			return value, true // The next sentence follows with no space.
		}
	}
	host, _, hasPath := strings.Cut(chunk, "/")
	if local, domain, ok := strings.Cut(host, "@"); ok && strings.Contains(domain, ".") && !hasPath {
		domain = withoutNextSentence(domain)
		end = start + len(local) + 1 + len(domain)
		return Value{Kind: Email, Key: lowerASCII(text[start:end]), Start: start, End: end}, true
	}
	if trimmed := withoutNextSentence(host); isHost(trimmed, hasPath) {
		if len(trimmed) < len(host) {
			return urlValue(text, start, start+len(trimmed)), true
		}
		return scanURL(text, start)
	}
	value := Value{Kind: Code, Key: strings.ToLower(chunk), Start: start, End: end}
	dot := strings.LastIndexByte(chunk, '.')
	switch {
	case hasPath || dot >= 0 && isExtension(chunk[dot+1:]):
		value.Kind, value.Key = Path, cleanPath(chunk)
		return value, len(chunk) > 1
	case !strings.ContainsAny(chunk, "0123456789_@"):
		// "emma.jones" is a name, where "e.g" is an abbreviation and "done.Then" lacks a space.
		return value, len(chunk) > len("a.b.c") && chunk == value.Key
	}
	return value, true
}

func isExtension(suffix string) bool { return slices.Contains(fileExtensions, strings.ToLower(suffix)) }

func hasValueMark(chunk string) bool {
	for i := range len(chunk) {
		if c := chunk[i]; '.' <= c && c <= '9' || c == '@' || c == '_' {
			return true
		}
	}
	return false
}

func scanDrivePath(text string, start int) Value {
	end := start + indexOrEnd(text[start:], " \t\r\n\"'<>|,;")
	end = start + len(strings.TrimRight(text[start:end], ".)"))
	return Value{Kind: Path, Key: strings.ToLower(cleanPath(text[start:end])), Start: start, End: end}
}

func indexOrEnd(text, stops string) int {
	if at := strings.IndexAny(text, stops); at >= 0 {
		return at
	}
	return len(text)
}

func digitAt(text string, at int) bool {
	return at >= 0 && at < len(text) && '0' <= text[at] && text[at] <= '9'
}

// lowerASCII leaves other letters alone: Unicode would fold the Kelvin sign into "k".
func lowerASCII(text string) string {
	return strings.Map(func(r rune) rune {
		if 'A' <= r && r <= 'Z' {
			return r + 'a' - 'A'
		}
		return r
	}, text)
}
