package lexicon

import "slices"

// Operations is a set of the kinds of thing that a verb asks for or a tool does.
type Operations uint32

// The operations. Other stands for verbs that are each a kind of their own.
const (
	Read Operations = 1 << iota
	Fetch
	Download
	Send
	Post
	Fill
	Pay
	Buy
	Book
	Create
	Update
	Delete
	Grant
	Run
	SignIn
	Other

	// Changing are the operations that do more than bring something in.
	Changing = (Other<<1 - 1) &^ (Read | Fetch | Download | SignIn)
)

var operationNames = []string{
	"read", "fetch", "download", "send", "post", "fill", "pay", "buy", "book", "create", "update", "delete",
	"grant", "run", "sign_in", "other",
}

// ParseOperation returns the set of the named operations. A name that is not known is Other.
func ParseOperation(names ...string) (set Operations) {
	for _, name := range names {
		if at := slices.Index(operationNames, name); at >= 0 {
			set |= 1 << at
		} else if name != "" {
			set |= Other
		}
	}
	return set
}

// Names lists the set.
func (o Operations) Names() []string {
	var names []string
	for at, name := range operationNames {
		if o&(1<<at) != 0 {
			names = append(names, name)
		}
	}
	return names
}

// Has says whether the sets share an operation.
func (o Operations) Has(some Operations) bool { return o&some != 0 }

// neighbours are the other operations by which a tool may carry one out: "add a line" updates a file.
var neighbours = [][2]Operations{
	{Fetch, Download},
	{Download, Fetch},
	{Send, Post},
	{Post, Send | Fill | Create},
	{Fill, Post | Create | Send},
	{Pay, Buy},
	{Buy, Book},
	{Book, Buy | Create | Update},
	{Create, Update | Post | Grant},
	{Update, Create | Grant | Other},
	{Grant, Create | Update},
	{Other, Update},
}

// Near returns the set with its neighbours.
func (o Operations) Near() Operations {
	near := o
	for _, pair := range neighbours {
		if o.Has(pair[0]) {
			near |= pair[1]
		}
	}
	return near
}

// Aim is what one verb and its clause ask for.
type Aim struct {
	Operations Operations
	Verb       Stem
	Stems      []Stem
	Topics     Topics
}

// Add widens the aim's scope by a word.
func (a *Aim) Add(word Word) {
	if a.Topics |= word.Topics; word.Significant() && !slices.Contains(a.Stems, word.Stem) {
		a.Stems = append(a.Stems, word.Stem)
	}
}
