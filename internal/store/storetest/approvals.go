package storetest

import (
	"slices"
	"time"

	"github.com/remit-authz/remit/internal/store"
)

func (f *fixture) wantClaimed(now, until, batch int, ids ...string) []store.Approval {
	f.Helper()
	claimed, err := f.one.ClaimNotices(f.Context(), minute(now), minute(until), batch)
	f.ok(err)
	f.equal(slices.Sorted(slices.Values(each(claimed, approvalID))), ids)
	return claimed
}

func createdAt(created int, a store.Approval) store.Approval {
	a.CreatedAt = minute(created)
	return a
}

var approvalCases = map[string]func(*fixture){
	"an approval is found, and settled by its own session": func(f *fixture) {
		want := approval("a", "s")
		f.start(*Starting("s").Starts, want)
		foreign, own := Starting("t"), Plain("s", 2, "x")
		foreign.Settled, own.Settled = map[string]string{"a": "rejected"}, map[string]string{"a": "approved", "unknown": "approved"}
		f.append(own, foreign)
		got, err := f.other.FindApproval(f.Context(), "a")
		f.ok(err)
		want.State = "approved"
		f.equal(got, want)
		_, err = f.other.FindApproval(f.Context(), "unknown")
		f.is(err, store.ErrNotFound)
	},

	"approvals are filtered and paged, newest first": func(f *fixture) {
		short, settled, shop := createdAt(2, approval("short", "s")), createdAt(2, approval("settled", "s")), createdAt(3, approval("shop", "t"))
		short.ExpiresAt, settled.State, shop.Application = minute(10), "approved", "shop"
		f.start(*Starting("s").Starts, approval("old", "s"), short, settled)
		f.start(*Starting("t").Starts, shop)
		type filter = store.ApprovalFilter
		f.wantApprovals(filter{}, "shop", "short", "settled", "old")
		f.wantApprovals(filter{Application: "shop"}, "shop")
		f.wantApprovals(filter{SessionID: "s"}, "short", "settled", "old")
		f.wantApprovals(filter{PendingAt: minute(9)}, "shop", "short", "old")
		f.wantApprovals(filter{PendingAt: minute(10)}, "shop", "old")
		f.wantApprovals(filter{PendingAt: minute(10), Application: "app", SessionID: "s"}, "old")
		f.wantApprovals(filter{Page: store.Page{Size: 2}}, "shop", "short")
		f.wantApprovals(filter{Page: store.Page{Size: 1, AfterTime: minute(2), AfterID: "short"}}, "settled")
		f.wantApprovals(filter{PendingAt: minute(9), Page: store.Page{AfterTime: minute(2), AfterID: "short"}}, "old")
	},

	"a notice is due at creation, and again when its claim ends": func(f *fixture) {
		want := approval("a", "s")
		f.start(*Starting("s").Starts, want)
		f.wantClaimed(0, 5, 10)
		want.NoticeAttempts = 1
		f.equal(f.wantClaimed(1, 5, 10, "a"), []store.Approval{want})
		f.wantClaimed(4, 9, 10)
		want.NoticeAttempts = 2
		f.equal(f.wantClaimed(5, 9, 10, "a"), []store.Approval{want})
		f.equal(f.approvals(store.ApprovalFilter{}), []store.Approval{want})
	},

	"only pending, unexpired notices are claimed, the longest due first": func(f *fixture) {
		expired, settled := approval("expired", "s"), approval("settled", "s")
		expired.ExpiresAt, settled.State = minute(10), "approved"
		f.start(*Starting("s").Starts, expired, settled, createdAt(4, approval("a", "s")), createdAt(3, approval("b", "s")), createdAt(2, approval("c", "s")))
		f.wantClaimed(10, 20, -1)
		f.wantClaimed(10, 20, 2, "b", "c")
		f.wantClaimed(10, 20, 2, "a")
	},

	"a notice is rescheduled, or never sent": func(f *fixture) {
		f.start(*Starting("s").Starts, approval("later", "s"), approval("never", "s"))
		f.ok(f.other.RescheduleNotice(f.Context(), "later", minute(8)), f.other.RescheduleNotice(f.Context(), "never", time.Time{}))
		f.wantClaimed(7, 20, 10)
		f.wantClaimed(8, 20, 10, "later")
		f.is(f.other.RescheduleNotice(f.Context(), "unknown", minute(8)), store.ErrNotFound)
	},
}
