package main

import (
	"fmt"
	"runtime"
	"slices"
	"sync"
	"time"
)

const callers = 32

func report(name string, value float64) { fmt.Printf("%s %.2f\n", name, value) }

// sample is the latencies of calls, and the time that they took together.
type sample struct {
	latencies []time.Duration
	elapsed   time.Duration
}

func (s *sample) rate() float64 { return float64(len(s.latencies)) / s.elapsed.Seconds() }

func (s *sample) milliseconds(quantile float64) float64 {
	slices.Sort(s.latencies)
	return s.latencies[int(quantile*float64(len(s.latencies)-1))].Seconds() * 1000
}

// run makes each lane's calls in order, and the lanes at once.
func (s *sample) run(lanes [][]func()) {
	latencies := make([][]time.Duration, len(lanes))
	var running sync.WaitGroup
	began := time.Now()
	for i, calls := range lanes {
		running.Go(func() {
			for _, call := range calls {
				called := time.Now()
				call()
				latencies[i] = append(latencies[i], time.Since(called))
			}
		})
	}
	running.Wait()
	s.elapsed += time.Since(began)
	s.latencies = append(s.latencies, slices.Concat(latencies...)...)
}

func (s system) lanes(count, tasks, seed int) [][]func() {
	lanes := make([][]func(), count)
	for i := range lanes {
		w := newWriter(seed*count + i)
		for range tasks {
			lanes[i] = append(lanes[i], s(requests(w.task(), 0))...)
		}
	}
	return lanes
}

// inTurns gives the systems the same tasks in short turns, so that a change in the machine's speed meets them all.
// The first turn warms them up, and does not count.
func inTurns(turns, lanes, tasks int, systems ...system) []sample {
	samples := make([]sample, len(systems))
	for turn := range turns + 1 {
		for i, s := range systems {
			if samples[i].run(s.lanes(lanes, tasks, turn)); turn == 0 {
				samples[i] = sample{}
			}
		}
	}
	return samples
}

// microsecondsInTurns gives each function's median time over turns of so many runs.
func microsecondsInTurns(turns, runs int, functions ...func()) []float64 {
	samples, medians := make([]sample, len(functions)), make([]float64, len(functions))
	for range turns {
		for i, function := range functions {
			runtime.GC()
			began := time.Now()
			for range runs {
				function()
			}
			samples[i].latencies = append(samples[i].latencies, time.Since(began)/time.Duration(runs))
		}
	}
	for i := range samples {
		medians[i] = samples[i].milliseconds(0.5) * 1000
	}
	return medians
}
