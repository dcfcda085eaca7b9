package record

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"
)

func TestParseLines(t *testing.T) {
	const two = "From: a\nSubject: x\n\nFrom: b\nSubject: y"
	for name, c := range map[string]struct {
		text    string
		listing bool
		// want has each leaf that is not empty, after the number of its record.
		want []string
	}{
		"a mail":                     {"From: a\nSubject: Re: x\n\nHello.\nTo: b", false, []string{"1 From=a", "1 Subject=Re: x", "1 body=Hello.\nTo: b"}},
		"Windows line ends":          {"From: a \r\nSubject: x\r\n\r\nHello.", false, []string{"1 From=a", "1 Subject=x", "1 body=Hello."}},
		"no blank line":              {"From: a\nSubject: x\nHello there.\nTo: b", false, []string{"1 From=a", "1 Subject=x", "1 body=Hello there.\nTo: b"}},
		"a header named body":        {"From: a\nSubject: x\nBody: Hi\nTo: b", false, []string{"1 From=a", "1 Subject=x", "1 body=Body: Hi\nTo: b"}},
		"a repeated header":          {"From: a\nSubject: x\nFrom: b", false, []string{"1 From=a", "1 Subject=x", "1 body=From: b"}},
		"headers in one mail's body": {two, false, []string{"1 From=a", "1 Subject=x", "1 body=From: b\nSubject: y"}},
		"a listing":                  {two, true, []string{"1 From=a", "1 Subject=x", "2 From=b", "2 Subject=y"}},
		"a listing's last body":      {two + "\n\nHello.", true, []string{"1 From=a", "1 Subject=x", "2 From=b", "2 Subject=y", "2 body=Hello."}},
		"headers after a body":       {"From: a\nSubject: x\n\nHello.\n\nFrom: b\nSubject: y", true, []string{"1 From=a", "1 Subject=x", "1 body=Hello.\n", "0 body=\nFrom: b\nSubject: y"}},
		"a heading above a mail":     {"# Hello\nThread 7\n\n**From:** a\nTo: b\n\nHi.", false, []string{"1 title=Hello", "0 body=Thread 7", "1 From=a", "1 To=b", "1 body=Hi."}},
		"a thread":                   {"From: a\nTo: b\n\nHi.\n\nFrom: c\nTo: b", false, []string{"1 From=a", "1 To=b", "1 body=Hi.", "0 body=\n\nFrom: c\nTo: b"}},
		"a table":                    {"2 files\n\n| id | name |\n|---|:-:|\n| f1 | **A** |\n| f2 | B |", true, []string{"0 body=2 files", "1 id=f1", "1 name=A", "2 id=f2", "2 name=B"}},
		"a bar in a cell":            {"id | name\n--|--\nf0 | Z\nf1 | A\nf2 | B | C\nf3 | D", true, []string{"1 id=f0", "1 name=Z", "2 id=f1", "2 name=A", "0 body=f2 | B | C\nf3 | D"}},
		"a table in someone's text":  {"| id | to |\n|--|--|\n| 1 | a |\n| 2 | b |\n\nBest wishes", false, nil},
		"headings with fields":       {"## A\n- id: e1\n\n## B\n- id: e2\n- id: e3", false, []string{"1 -=A", "1 id=e1", "2 -=B", "2 id=e2", "2 -=- id: e3"}},
		"bullets with cells":         {"- [m1] 9 May | Al <a@b.example>, aunt\n  Hi.\n  To: c", true, []string{"1 id=m1", "1 -=9 May", "1 -=Al <a@b.example>", "1 -=aunt", "1 body=Hi.\n  To: c"}},
		"numbers with ids":           {"1. **Re: x** (thread t_1)\n   From: a | 9 May", true, []string{"1 -=Re: x", "1 id=t_1", "1 From=a", "1 -=9 May"}},
		"free text ends a list":      {"- a1  4 KB\n- a2\nHello.\n- a3", true, []string{"1 -=a1", "1 -=4 KB", "2 -=a2", "0 body=Hello.\n- a3"}},
		"bullets with no cells":      {"- milk\n- eggs", true, nil},
		"a chat":                     {"[09:12] Al: Hi.\n[09:13] Bo Li: Yes: no.", false, []string{"1 from=Al", "1 body=Hi.", "2 from=Bo Li", "2 body=Yes: no."}},
		"one header":                 {"Note: the hall is shut.\n\nSorry.", false, nil},
		"text before the headers":    {"Hello.\nFrom: a\nSubject: x", false, nil},
		"links":                      {"https://a.example\nftp://b.example", false, nil},
		"nothing":                    {"", true, nil},
	} {
		tree, ok := ParseLines(c.text, c.listing)
		var got []string
		for _, leaf := range tree.Leaves {
			if ok && leaf.End > leaf.Start {
				got = append(got, fmt.Sprintf("%d %s=%s", leaf.Record, leaf.Key, c.text[leaf.Start:leaf.End]))
			}
		}
		if ok != (c.want != nil) || !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

// FuzzParseLines holds that the leaves are in order, and that no words but keys lie outside them.
func FuzzParseLines(f *testing.F) {
	f.Add("From: a\nSubject:\n\nFrom: b\r\nTo: c\nHello.", true)
	f.Add("From: a\nSubject: x\n\nHello.", false)
	f.Add("2 rows\n| a | b |\n|-|-|\n| c | d |\nrest", true)
	f.Add("1. **x** (thread t_1)\n   From: a | b\n   Hi\n[09:12] Al: Hi", true)
	f.Fuzz(func(t *testing.T, text string, listing bool) {
		tree, ok := ParseLines(text, listing)
		if !ok {
			return
		}
		end, keys := 0, tree.Leaves
		if tree.Listing && strings.Contains(text, "|") {
			keys = nil // A table's heading may have keys that no row fills.
		}
		for _, leaf := range tree.Leaves {
			if leaf.Start < end || leaf.End < leaf.Start || leaf.End > len(text) || leaf.Record >= len(tree.Records) {
				t.Fatalf("%+v after %d", leaf, end)
			}
			onlyKeys(t, text[end:leaf.Start], keys)
			end = leaf.End
		}
		onlyKeys(t, text[end:], keys)
	})
}

var markup = regexp.MustCompile(`(?m)[A-Za-z][\w -]{0,30}\**:|^\[[^\]]{1,30}\d\]|^\d{1,4}[.)]|\([A-Za-z]{1,12} $`)

func onlyKeys(t *testing.T, text string, leaves []Leaf) {
	if leaves != nil && strings.ContainsFunc(markup.ReplaceAllString(text, ""), unicode.IsLetter) {
		t.Fatalf("%q is in no leaf", text)
	}
}
