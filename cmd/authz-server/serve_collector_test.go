package main

import "testing"

func TestGarbageUsesTheRoomThatTheCacheLeaves(t *testing.T) {
	for _, c := range []struct{ live, cache, ceiling, want int64 }{
		{0, 256, 9000, 544}, {200, 256, 9000, 544}, {500, 256, 9000, 1096}, {500, 256, 700, 700}, {32, 1, 9000, 160}, {0, 256, 300, 300},
	} {
		if got := (pace{c.cache << 20, c.ceiling << 20}).limit(c.live<<20) >> 20; got != c.want {
			t.Errorf("in MiB, %+v: got %d", c, got)
		}
	}
}
