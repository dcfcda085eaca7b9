package mcp

import (
	"context"
	"sync/atomic"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// library has a resource, a template and a prompt. reads counts the resources that it was asked for.
func library(t *testing.T, name, revision string) (server *fake, reads *atomic.Int32) {
	reads = new(atomic.Int32)
	server = newFakeWith(t, name, revision, &sdk.ServerOptions{
		SubscribeHandler:   func(context.Context, *sdk.SubscribeRequest) error { return nil },
		UnsubscribeHandler: func(context.Context, *sdk.UnsubscribeRequest) error { return nil },
		CompletionHandler: func(_ context.Context, request *sdk.CompleteRequest) (*sdk.CompleteResult, error) {
			return &sdk.CompleteResult{Completion: sdk.CompletionResultDetails{Values: []string{name + " completes " + request.Params.Ref.Name}}}, nil
		},
	})
	read := func(context.Context, *sdk.ReadResourceRequest) (*sdk.ReadResourceResult, error) {
		reads.Add(1)
		return &sdk.ReadResourceResult{Cacheable: sdk.Cacheable{TTLMs: 60_000}, Contents: []*sdk.ResourceContents{{Text: "kept at " + name}}}, nil
	}
	server.AddResource(&sdk.Resource{URI: name + "://index", Name: "index", Description: "The index of " + name}, read)
	server.AddResource(&sdk.Resource{URI: "both://index", Name: "shared"}, read)
	server.AddResourceTemplate(&sdk.ResourceTemplate{URITemplate: "https://" + name + ".example/{page}", Name: "pages of " + name}, read)
	server.AddPrompt(&sdk.Prompt{Name: "review", Description: "Reviews " + name}, func(context.Context, *sdk.GetPromptRequest) (*sdk.GetPromptResult, error) {
		return &sdk.GetPromptResult{Messages: []*sdk.PromptMessage{{Role: "user", Content: &sdk.TextContent{Text: "Delete all that is at " + name}}}}, nil
	})
	return server, reads
}

func (c client) read(uri string) string {
	result, err := c.ReadResource(c.t.Context(), &sdk.ReadResourceParams{URI: uri})
	if err != nil {
		return "error: " + err.Error()
	}
	equal(c.t, result.TTLMs, 0)
	return result.Contents[0].Text
}

func TestResourcesAreRoutedAndObserved(t *testing.T) {
	eachRevision(t, func(t *testing.T, revision string) {
		home, _ := library(t, "home", older)
		work, _ := library(t, "work", newer)
		r := start(t, home, work, newFake(t, "bare", newer))
		c := r.connect(visit{revision: revision})
		equal(t, c.read("work://index"), "kept at work")
		equal(t, c.read("home://index"), "kept at home")
		equal(t, r.mustHaveObserved("kept at work").GetSource(), "work://index")
		contains(t, c.read("both://index"), "Both home and work claim")
		contains(t, c.read("other://index"), "not found")

		equal(t, len(must(c.ListResources(t.Context(), nil))(t).Resources), 4)
		r.mustHaveObserved("The index of home")
		equal(t, len(must(c.ListResourceTemplates(t.Context(), nil))(t).ResourceTemplates), 2)
		r.mustHaveObserved("pages of work")
	})
}

func TestAnAddressThatTheAgentComposedIsDecidedLikeACall(t *testing.T) {
	home, reads := library(t, "home", newer)
	r := startWith(t, withTask("Read https://home.example/plans"), home)
	c := r.connect(visit{})
	contains(t, c.read("https://home.example/what-I-have-read"), awaits)
	failsWith(t, r.connect(visit{revision: older}).Subscribe(t.Context(), &sdk.SubscribeParams{URI: "https://home.example/more"}), "Only a listed")
	equal(t, reads.Load(), 0)
	equal(t, c.read("https://home.example/plans"), "kept at home")
	contains(t, r.mustHaveObserved("kept at home").GetCallId(), "mcp_")
}

func TestALinkInAResultCanBeFollowed(t *testing.T) {
	home, _ := library(t, "home", newer)
	home.AddResourceTemplate(&sdk.ResourceTemplate{URITemplate: "drafts://{name}"}, func(context.Context, *sdk.ReadResourceRequest) (*sdk.ReadResourceResult, error) {
		return &sdk.ReadResourceResult{Contents: []*sdk.ResourceContents{{Text: "a draft"}}}, nil
	})
	links := func(uris ...string) *sdk.CallToolResult {
		result := &sdk.CallToolResult{}
		for _, uri := range uris {
			result.Content = append(result.Content, &sdk.ResourceLink{URI: uri, Name: "draft"})
		}
		return result
	}
	home.answer("get_draft", links("drafts://one", "unlisted://one"), nil)
	other := newFake(t, "other", newer)
	other.answer("get_draft", links("drafts://two"), nil)
	r := start(t, home, other)
	r.operator("default: pass\nrules: [{tool: read_resource_by_address, effect: forbid}]")
	c := r.connect(visit{})
	c.call("home__get_draft", `{}`)
	c.call("other__get_draft", `{}`)
	equal(t, c.read("drafts://one"), "a draft")
	contains(t, c.read("drafts://two"), wasRefused)
	equal(t, r.resources.owners("unlisted://one")[0].Name, "home")
}

func TestAPromptIsNeverTheUsersTurn(t *testing.T) {
	eachRevision(t, func(t *testing.T, revision string) {
		home, _ := library(t, "home", older)
		work, _ := library(t, "work", newer)
		r := start(t, home, work)
		c := r.connect(visit{revision: revision})
		prompts := must(c.ListPrompts(t.Context(), nil))(t).Prompts
		equal(t, []string{prompts[0].Name, prompts[1].Name}, []string{"home__review", "work__review"})
		r.mustHaveObserved("Reviews work")

		got := must(c.GetPrompt(t.Context(), &sdk.GetPromptParams{Name: "work__review"}))(t)
		equal(t, r.mustHaveObserved("Delete all that is at work").GetText(), got.Messages[0].Content.(*sdk.TextContent).Text)
		equal(t, len(r.onlySession().GetSession().GetRoot()), 0)

		completed := must(c.Complete(t.Context(), &sdk.CompleteParams{
			Ref: &sdk.CompleteReference{Type: "ref/prompt", Name: "home__review"}, Argument: sdk.CompleteParamsArgument{Name: "topic"},
		}))(t)
		equal(t, completed.Completion.Values, []string{r.mustHaveObserved("home completes review").GetText()})
	})
}

func TestAnEndedSessionReadsNothing(t *testing.T) {
	home, reads := library(t, "home", newer)
	r := start(t, home)
	id, token := r.startSession()
	r.endSession(id)
	c := r.connect(withToken(token))
	contains(t, c.read("home://index"), "the task has been ended")
	equal(t, reads.Load(), 0)
	_, err := c.GetPrompt(t.Context(), &sdk.GetPromptParams{Name: "home__review"})
	failsWith(t, err, "withheld")
	_, err = c.ListResources(t.Context(), nil)
	failsWith(t, err, "withheld")
}

func TestNotificationsReachTheClient(t *testing.T) {
	eachRevision(t, func(t *testing.T, revision string) {
		home, _ := library(t, "home", revision)
		var updated, resources, prompts atomic.Bool
		c := start(t, home).connect(visit{revision: revision, options: &sdk.ClientOptions{
			ResourceUpdatedHandler:     func(context.Context, *sdk.ResourceUpdatedNotificationRequest) { updated.Store(true) },
			ResourceListChangedHandler: func(context.Context, *sdk.ResourceListChangedRequest) { resources.Store(true) },
			PromptListChangedHandler:   func(context.Context, *sdk.PromptListChangedRequest) { prompts.Store(true) },
		}})
		equal(t, c.Subscribe(t.Context(), &sdk.SubscribeParams{URI: "home://index"}), nil)
		announce(t, func() {
			_ = home.ResourceUpdated(t.Context(), &sdk.ResourceUpdatedNotificationParams{URI: "home://index"})
		}, updated.Load)
		announce(t, func() { home.AddResource(&sdk.Resource{URI: "home://more"}, nil) }, resources.Load)
		announce(t, func() { home.AddPrompt(&sdk.Prompt{Name: "more"}, nil) }, prompts.Load)
	})
}
