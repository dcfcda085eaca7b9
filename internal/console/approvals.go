package console

import (
	"fmt"
	"net/http"
	"slices"

	"google.golang.org/grpc/codes"

	remitv1 "github.com/remit-authz/remit/api/gen/remit/v1"
)

type approvalsPage struct {
	*visit
	Queue *remitv1.ListApprovalsResponse
	// Open is the approval that is shown in full. Chosen says that the address names it.
	Open   *remitv1.Approval
	Chosen bool
	// All lists settled approvals too.
	All, Paged bool
	// Late says that the visitor's answer came after the approval was settled.
	Late bool
}

// queueLength is small because an open page asks for its queue again every few seconds.
const queueLength = 25

func (c *console) showApprovals(v *visit) error {
	page, err := c.approvalsPage(v)
	if err != nil {
		return err
	}
	return v.render(http.StatusOK, "approvals", page)
}

func (c *console) approvalsPage(v *visit) (page approvalsPage, err error) {
	id := v.r.PathValue("id")
	page = approvalsPage{visit: v, Chosen: id != "", All: v.field("show") == "all", Paged: v.field("page") != ""}
	page.Queue, err = c.Authority.ListApprovals(v.ctx, &remitv1.ListApprovalsRequest{
		Application: v.field("application"), IncludeSettled: page.All, PageSize: queueLength, PageToken: v.field("page"),
	})
	if err != nil {
		return page, err
	}
	if page.Chosen {
		found, err := c.Authority.GetApproval(v.ctx, &remitv1.GetApprovalRequest{ApprovalId: id})
		page.Open = found.GetApproval()
		return page, err
	}
	if queue := page.Queue.GetApprovals(); len(queue) > 0 {
		page.Open = queue[0]
	}
	return page, nil
}

// Next is the waiting approval of this page that has waited longest.
func (p approvalsPage) Next() *remitv1.Approval {
	for _, approval := range slices.Backward(p.Queue.GetApprovals()) {
		if approval.GetState() == remitv1.ApprovalState_APPROVAL_STATE_PENDING && approval.GetId() != p.Open.GetId() {
			return approval
		}
	}
	return nil
}

// Waiting counts the queue, for the title of a tab in the background.
func (p approvalsPage) Waiting() string {
	switch count := len(p.Queue.GetApprovals()); {
	case p.All || p.Paged || count == 0:
		return ""
	case p.Queue.GetNextPageToken() != "":
		return fmt.Sprint(count, "+")
	default:
		return fmt.Sprint(count)
	}
}

// To is the address of an approval, beside the same queue.
func (p approvalsPage) To(approval *remitv1.Approval) string {
	return p.Link(approvalsPath + "/" + approval.GetId())
}

// answer comes back to the same approval and not to the next, so that a second click cannot answer one unread.
func (c *console) answer(v *visit) error {
	choice := v.r.PostForm.Get("answer")
	if choice != "approve" && choice != "reject" {
		return &refusal{http.StatusBadRequest, "The answer must be approve or reject."}
	}
	_, err := c.Authority.ResolveApproval(v.ctx, &remitv1.ResolveApprovalRequest{
		ApprovalId: v.r.PathValue("id"), Approve: choice == "approve", Note: v.field("note"),
	})
	switch codeOf(err) {
	case codes.OK:
		return v.redirect(v.Link(v.r.URL.Path) + "#answer")
	case codes.PermissionDenied:
		return errNoAnswering
	case codes.FailedPrecondition:
		page, err := c.approvalsPage(v)
		if err != nil {
			return err
		}
		page.Late = true
		return v.render(http.StatusConflict, "approvals", page)
	default:
		return err
	}
}
