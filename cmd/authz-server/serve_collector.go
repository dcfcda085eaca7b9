package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
)

var pacing sync.Once

// paceCollector gives a replica twice the size of its cache, and lets garbage use what the sessions do not.
// Each collection walks every cached session, so Go's own pace costs time that a replica with memory to spare
// need not spend.
func paceCollector(cacheBytes int64) {
	// This keeps a server with little to do small.
	const mostGrowthPercent = 1000
	if os.Getenv("GOGC") == "" {
		pacing.Do(func() {
			debug.SetGCPercent(mostGrowthPercent)
			pace{cacheBytes: cacheBytes, ceiling: debug.SetMemoryLimit(-1)}.follow()
		})
	}
}

// pace has the sizes that the operator gave: --cache-mb and GOMEMLIMIT.
type pace struct{ cacheBytes, ceiling int64 }

// follow sets Go's soft limit now and after each collection. One that is out of date costs time, never memory.
func (p pace) follow() {
	sizes := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/memory/classes/heap/stacks:bytes"}}
	metrics.Read(sizes)
	debug.SetMemoryLimit(p.limit(int64(sizes[0].Value.Uint64() + sizes[1].Value.Uint64())))
	runtime.AddCleanup(new(*byte), pace.follow, p)
}

func (p pace) limit(live int64) int64 {
	// With less room than twice what is live, a replica whose cache is full spends most of its time collecting.
	const runtimeBytes = 32 << 20
	return min(2*max(p.cacheBytes, live+runtimeBytes)+runtimeBytes, p.ceiling)
}
