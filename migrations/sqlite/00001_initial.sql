-- +goose Up
-- Times are Unix microseconds.
CREATE TABLE controls (
    id    integer PRIMARY KEY CHECK (id = 1),
    epoch integer NOT NULL
) STRICT;
INSERT INTO controls (id, epoch) VALUES (1, 1);

-- The body is last, so the other columns are read without its overflow pages.
CREATE TABLE records (
    session_id  text NOT NULL,
    sequence    integer NOT NULL,
    epoch       integer NOT NULL,
    recorded_at integer NOT NULL,
    allowed     integer NOT NULL,
    asked       integer NOT NULL,
    denied      integer NOT NULL,
    body        blob NOT NULL,
    PRIMARY KEY (session_id, sequence)
) STRICT;
CREATE INDEX records_refused ON records (session_id) WHERE asked > 0 OR denied > 0;

CREATE TABLE sessions (
    id          text PRIMARY KEY,
    application text NOT NULL,
    user_id     text NOT NULL,
    title       text NOT NULL,
    shadow      integer NOT NULL,
    started_at  integer NOT NULL,
    expires_at  integer NOT NULL,
    ended_at    integer,
    end_reason  text NOT NULL,
    over_at     integer GENERATED ALWAYS AS (CASE WHEN ended_at < expires_at THEN ended_at ELSE expires_at END) STORED
) STRICT;
CREATE INDEX sessions_newest ON sessions (started_at, id);
CREATE INDEX sessions_by_application ON sessions (application, started_at, id);
CREATE INDEX sessions_by_user ON sessions (user_id, started_at, id);
CREATE INDEX sessions_over ON sessions (over_at);

CREATE TABLE approvals (
    id              text PRIMARY KEY,
    session_id      text NOT NULL,
    application     text NOT NULL,
    state           text NOT NULL,
    created_at      integer NOT NULL,
    expires_at      integer NOT NULL,
    notice_attempts integer NOT NULL,
    notice_due_at   integer
) STRICT;
CREATE INDEX approvals_newest ON approvals (created_at, id);
CREATE INDEX approvals_by_application ON approvals (application, created_at, id);
CREATE INDEX approvals_by_session ON approvals (session_id, created_at, id);
CREATE INDEX approvals_pending ON approvals (expires_at) WHERE state = 'pending';

CREATE TABLE keys (
    id          text PRIMARY KEY,
    kind        text NOT NULL,
    application text NOT NULL,
    name        text NOT NULL,
    hash        blob NOT NULL,
    created_at  integer NOT NULL,
    revoked_at  integer
) STRICT;

CREATE TABLE stops (
    application text PRIMARY KEY,
    epoch       integer NOT NULL
) STRICT;

CREATE TABLE configurations (
    epoch        integer PRIMARY KEY,
    version      text NOT NULL,
    published_at integer NOT NULL,
    body         blob NOT NULL
) STRICT;
