// Command ablation replays transcripts with one of Remit's mechanisms switched off, to measure what it is worth.
//
// It takes the arguments of "authz-server replay --format jsonl" and writes the same lines.
package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"

	"github.com/remit-authz/remit/internal/authz/rehearsal"
	"github.com/remit-authz/remit/internal/authz/support"
	"github.com/remit-authz/remit/internal/catalog"
)

var ablations = map[string]support.Ablation{
	"nothing":              {},
	"origins":              {NoOrigins: true},
	"argument-support":     {NoArgumentSupport: true},
	"no-history-promotion": {HistoryPromotion: true},
	"evidence":             {NoEvidence: true},
}

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "ablation:", err)
		os.Exit(2)
	}
}

func run() error {
	without := flag.String("without", "nothing", "origins, argument-support, no-history-promotion, evidence or nothing")
	profile := flag.String("profile", string(support.Balanced), "balanced or strict")
	toolsPath := flag.String("tools", "", "the tool list")
	format := flag.String("format", "jsonl", "only jsonl")
	flag.Parse()
	ablation, known := ablations[*without]
	if !known || *format != "jsonl" || flag.NArg() != 1 || *profile != string(support.Balanced) && *profile != string(support.Strict) {
		flag.Usage()
		return errors.New("expected these flags, and then one file of transcripts")
	}
	list, err := os.ReadFile(*toolsPath)
	if err != nil {
		return err
	}
	specs, err := catalog.ParseList(list)
	if err != nil {
		return err
	}
	tools, err := rehearsal.Catalog(specs, nil)
	if err != nil {
		return err
	}
	file, err := os.Open(flag.Arg(0))
	if err != nil {
		return err
	}
	defer file.Close()
	out := bufio.NewWriter(os.Stdout)
	for transcripts := json.NewDecoder(file); transcripts.More(); {
		var t transcript
		if err := transcripts.Decode(&t); err != nil {
			return err
		}
		task := rehearsal.Start(tools, support.Settings{Profile: support.Profile(*profile), Ablation: ablation})
		if err := t.play(task, json.NewEncoder(out)); err != nil {
			return fmt.Errorf("transcript %s: %w", t.ID, err)
		}
	}
	return out.Flush()
}
