package console

import (
	"net/http"
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	remitv1 "github.com/remit-authz/remit/api/gen/remit/v1"
)

type sessionsPage struct {
	*visit
	*remitv1.ListSessionsResponse
	// Filter is the form as it was sent.
	Filter map[string]string
}

func (c *console) showSessions(v *visit) (err error) {
	if !v.IsAdmin() {
		return errAdminsOnly
	}
	filter := map[string]string{}
	for _, name := range []string{"application", "user", "state", "refused", "from", "until", "page"} {
		filter[name] = v.field(name)
	}
	request := &remitv1.ListSessionsRequest{
		Application: filter["application"], UserId: filter["user"], Refused: filter["refused"] != "", PageToken: filter["page"],
	}
	if state := filter["state"]; state != "" {
		request.Live = proto.Bool(state == "live")
	}
	if request.StartedFrom, err = midnight(filter["from"], 0); err != nil {
		return err
	}
	if request.StartedBefore, err = midnight(filter["until"], 1); err != nil {
		return err
	}
	listed, err := c.Authority.ListSessions(v.ctx, request)
	if err != nil {
		return err
	}
	return v.render(http.StatusOK, "sessions", sessionsPage{v, listed, filter})
}

// midnight is when the day starts, in UTC, that is some days after a date.
func midnight(date string, daysLater int) (*timestamppb.Timestamp, error) {
	if date == "" {
		return nil, nil
	}
	day, err := time.Parse(time.DateOnly, date)
	if err != nil {
		return nil, &refusal{http.StatusBadRequest, "Write a date as YYYY-MM-DD."}
	}
	return timestamppb.New(day.AddDate(0, 0, daysLater)), nil
}

type sessionPage struct {
	*visit
	*remitv1.GetSessionResponse
	Timeline timeline
	Paged    bool
}

func (c *console) readSession(v *visit, pageToken string) (*remitv1.GetSessionResponse, error) {
	const eventsInAPage = 500
	if !v.IsAdmin() {
		return nil, errAdminsOnly
	}
	return c.Authority.GetSession(v.ctx, &remitv1.GetSessionRequest{
		SessionId: v.r.PathValue("id"), PageSize: eventsInAPage, PageToken: pageToken,
	})
}

func (c *console) showSession(v *visit) error {
	read, err := c.readSession(v, v.field("page"))
	if err != nil {
		return err
	}
	return v.render(http.StatusOK, "session", sessionPage{v, read, newTimeline(read), v.field("page") != ""})
}

// findObservation leads from a call to an observation on another page.
func (c *console) findObservation(v *visit) error {
	id := v.r.PathValue("observation")
	for token := ""; ; {
		read, err := c.readSession(v, token)
		if err != nil {
			return err
		}
		for _, e := range read.GetEvents() {
			if e.GetObservation().GetId() == id {
				return v.redirect(v.Link(sessionsPath+"/"+read.GetSession().GetId(), "page", token) + "#" + id)
			}
		}
		if token = read.GetNextPageToken(); token == "" {
			return errNoPage
		}
	}
}

func (c *console) stopSession(v *visit) error {
	if !v.IsAdmin() {
		return errAdminsOnly
	}
	id := v.r.PathValue("id")
	if _, err := c.Authority.EndSession(v.ctx, &remitv1.EndSessionRequest{SessionId: id}); err != nil {
		return err
	}
	return v.redirect(sessionsPath + "/" + id)
}
