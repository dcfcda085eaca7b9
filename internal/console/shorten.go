package console

import (
	"strings"

	"github.com/remit-authz/remit/internal/authz"
)

// clip is for a one-line summary of something that is shown whole elsewhere.
func clip(text string) string {
	const longest = 160
	return authz.Clip(text, longest)
}

// gist is the start of the user's request.
func gist(turns []string) string {
	if len(turns) == 0 {
		return ""
	}
	return clip(turns[0])
}

// surroundings is how much of an excerpt stands on each side of its passage: enough to place it at a glance.
const surroundings = 120

func lead(before string) string {
	if len(before) <= surroundings {
		return before
	}
	return "…" + strings.ToValidUTF8(before[len(before)-surroundings:], "")
}

func trail(after string) string { return authz.Clip(after, surroundings) }
