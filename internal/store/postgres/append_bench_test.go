package postgres

import (
	"context"
	"fmt"
	"go/build"
	"os"
	"path/filepath"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/remit-authz/remit/internal/store/pgtest"
	"github.com/remit-authz/remit/internal/store/storetest"
)

// BenchmarkAppend compares a plain step with a bare INSERT into a table of default storage. The two take
// turns, so that the ratio holds on a busy machine.
func BenchmarkAppend(b *testing.B) {
	server, err := pgtest.Start()
	must(b, err)
	b.Cleanup(func() { must(b, server.Close()) })
	s := open(b, server.URL())
	pool, err := pgxpool.New(b.Context(), server.URL()+"&pool_max_conns=32")
	must(b, err)
	b.Cleanup(pool.Close)
	execute(b, connect(b, server.URL()), `CREATE TABLE bare (id text, sequence bigint, body bytea, PRIMARY KEY (id, sequence))`)
	// Real text, which compresses as text does.
	text, err := os.ReadFile(filepath.Join(build.Default.GOROOT, "src/net/http/server.go"))
	must(b, err)

	type writer func(ctx context.Context, id string, sequence int64, body []byte) error
	bare := func(ctx context.Context, id string, sequence int64, body []byte) error {
		_, err := pool.Exec(ctx, `INSERT INTO bare VALUES ($1, $2, $3)`, id, sequence, body)
		return err
	}
	step := func(ctx context.Context, id string, sequence int64, body []byte) error {
		step := storetest.Plain(id, sequence, "")
		step.Record.Body = body
		return s.Append(ctx, step)
	}
	var sequence atomic.Int64
	for _, callers := range []int{1, 32} {
		for _, size := range []int{1000, 4000, 30_000} {
			b.Run(fmt.Sprintf("callers=%d/bytes=%d", callers, size), func(b *testing.B) {
				const stepsPerTurn = 20
				turn := func(write writer) time.Duration {
					start := time.Now()
					must(b, storetest.Together(callers, func(i int) (err error) {
						for n := 0; n < stepsPerTurn && err == nil; n++ {
							next := sequence.Add(1)
							err = write(b.Context(), strconv.Itoa(i), next, text[int(next*997)%(len(text)-size):][:size])
						}
						return err
					})...)
					return time.Since(start)
				}
				turn(bare)
				turn(step)
				var bareTime, stepTime time.Duration
				for b.Loop() {
					bareTime += turn(bare)
					stepTime += turn(step)
				}
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(float64(b.N*callers*stepsPerTurn)/stepTime.Seconds(), "steps/s")
				b.ReportMetric(bareTime.Seconds()/stepTime.Seconds(), "x-bare")
			})
		}
	}
}
