package pins

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/rogpeppe/go-internal/diff"
)

// String shows a change to the person who must judge it.
func (c Change) String() string {
	kind, accepted := "is new", ""
	if c.Accepted != nil {
		kind, accepted = "has changed", indented(c.Accepted)+"\n"
	}
	lines := string(diff.Diff("accepted", []byte(accepted), "offered", []byte(indented(c.Offered)+"\n")))
	_, lines, _ = strings.Cut(lines, "\n")
	return visible(fmt.Sprintf("%s  %s: %s %s\n%s", c.ID(), c.Server, c.Name, kind, lines))
}

// visible spells out what a model would read and a terminal would hide or obey.
func visible(text string) string {
	var shown strings.Builder
	for _, r := range text {
		if r == '\n' || unicode.IsPrint(r) && !unicode.In(r, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point) {
			shown.WriteRune(r)
		} else {
			shown.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		}
	}
	return shown.String()
}
