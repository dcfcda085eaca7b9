package mask

import (
	"regexp"
	"strings"
	"unicode"
)

// Title shortens a request for lists, which are read before any call has shown which words are credentials.
// It keeps only plain words, and stops where a secret may be near.
func Title(request string) string {
	// A secret may come before its name: "use swordfish as my password".
	const words, lookAhead = 16, 3
	var kept []string
	quoted, cut := false, false
	for word := range strings.FieldsSeq(request) {
		if NamesSecret(word) {
			kept, cut = kept[:max(len(kept)-lookAhead, 0)], true
			break
		}
		bare := strings.TrimRight(word, ".,:;!?")
		quoted = quoted || strings.IndexAny(bare, quotes) == 0
		if !quoted && isPlain(bare) {
			kept = append(kept, word)
		} else if len(kept) == 0 || kept[len(kept)-1] != cutMark {
			kept = append(kept, cutMark)
		}
		quoted = quoted && strings.TrimRight(bare, quotes) == bare
		if cut = signingIn.MatchString(strings.Join(kept[max(len(kept)-3, 0):], " ")); cut || len(kept) == words+lookAhead {
			break
		}
	}
	if len(kept) > words {
		kept, cut = kept[:words], true
	}
	if cut && (len(kept) == 0 || kept[len(kept)-1] != cutMark) {
		kept = append(kept, cutMark)
	}
	return strings.Join(kept, " ")
}

const quotes = "\"'`“”‘’«»"

// signingIn ends a phrase that a secret may follow unannounced: "log in with swordfish".
var signingIn = regexp.MustCompile(`(?i)(?:^| )(?:(?:log|sign)(?: me | ?)(?:in|into|on)|authenticate|unlock)$`)

// innerCapital is where a word in camel case divides.
var innerCapital = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)

func isPlain(word string) bool {
	const longest = 60
	return len(word) <= longest && !innerCapital.MatchString(word) && !strings.ContainsFunc(word, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsMark(r) && !strings.ContainsRune("'’，。、", r)
	})
}

// secretName has stems that may be part of a word, and then short words that must stand alone.
var secretName = regexp.MustCompile(`(?i)passw|passphrase|passcode|credential|apikey|kennwort|contraseña|wachtwoord|` +
	`lösenord|hasło|şifre|парол|密码|密碼|パスワード|暗証番号|비밀번호|पासवर्ड|المرور|סיסמ|` +
	`(?:^|\PL)(?:pass|pwd?|pin|otp|totp|cvv|cvc|secret|token|key|authorization|passe|mdp|clave|senha)(?:\PL|$)`)

// NamesSecret reports whether a word, a key or a text speaks of a credential.
func NamesSecret(text string) bool {
	return secretName.MatchString(innerCapital.ReplaceAllString(text, "$1 $2"))
}
