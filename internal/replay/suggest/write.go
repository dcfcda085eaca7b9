package suggest

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/goccy/go-yaml"

	"github.com/remit-authz/remit/internal/policy"
)

// Stay counts the prompts that the suggestions leave.
func (r *Report) Stay() (prompts int) {
	for _, n := range r.Staying {
		prompts += n
	}
	return prompts
}

// Summary says how many prompts go and how many stay, in a few lines.
func (r *Report) Summary() string {
	summary := fmt.Sprintf("%s with %s. With %s, %d would go and %d would stay.\n",
		counted(r.Sessions, "session"), counted(r.Prompts, "prompt"), counted(len(r.Suggestions), "suggestion"), r.Prompts-r.Stay(), r.Stay())
	for _, cause := range []Cause{TooRare, Unvouched, FromStranger, InBadCompany, BeyondGrants, Rejected} {
		if n := r.Staying[cause]; n > 0 {
			summary += fmt.Sprintf("  %d: %s\n", n, cause)
		}
	}
	if r.Unreadable > 0 {
		summary += fmt.Sprintf("Left out: %s that could not be read.\n", counted(r.Unreadable, "session"))
	}
	return summary
}

// Settings writes a file that --config takes. With scoped, it is for the report's application alone.
func (r *Report) Settings(scoped bool) (string, error) {
	tools, err := r.toolsSection()
	if err != nil {
		return "", err
	}
	byUser := map[string]string{}
	for _, s := range r.Suggestions {
		if s.Grant == nil {
			continue
		}
		written, err := s.Grant.MarshalYAML()
		if err != nil {
			return "", err
		}
		byUser[s.User] += s.comment() + "- " + strings.TrimLeft(indent("  ", string(written)), " ")
	}
	users := ""
	for _, user := range slices.Sorted(maps.Keys(byUser)) {
		if user != "" {
			users += under(user, under("grants", byUser[user]))
		}
	}
	body := tools + under("grants", byUser[""]) + under("users", users)
	if scoped {
		body = under("applications", under(r.Application, body))
	}
	if body == "" {
		body = "grants: []\n"
	}
	return indent("# ", "Suggested settings. Read each one before you use them.\n"+r.Summary()) + "\n" + body, nil
}

// toolsSection repeats a tool's configured facts, because an entry replaces the one before it.
func (r *Report) toolsSection() (string, error) {
	comments, section := map[string]string{}, ""
	for _, s := range r.Suggestions {
		if s.Grant == nil {
			comments[s.Tool] += s.comment()
		}
	}
	for _, tool := range slices.Sorted(maps.Keys(comments)) {
		facts, err := yaml.Marshal(factsOf(tool, r.configured[tool], r.Suggestions))
		if err != nil {
			return "", err
		}
		section += comments[tool] + under(tool, string(facts))
	}
	return under("tools", section), nil
}

// comment quotes what users wrote, so that no line break in it can start a setting.
func (s Suggestion) comment() string {
	text := fmt.Sprintf("%s\nSeen in %s. Removes %s in %s (%s), of which a person approved %d.\n", s.Effect,
		counted(s.Sessions, "session"), counted(s.Removed, "prompt"), counted(s.Prompted, "session"), strings.Join(s.Codes, ", "), s.Approved)
	for _, example := range s.Examples {
		text += "For example: " + strconv.Quote(example) + "\n"
	}
	return indent("# ", text)
}

// under gives nothing for an empty body.
func under(key, body string) string {
	if body == "" {
		return ""
	}
	return policy.Flow(key) + ":\n" + indent("  ", body)
}

func indent(prefix, text string) string {
	var indented strings.Builder
	for line := range strings.Lines(text) {
		indented.WriteString(prefix + line)
	}
	return indented.String()
}

func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}
