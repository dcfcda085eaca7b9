-- +goose Up
CREATE TABLE controls (
    id    integer PRIMARY KEY CHECK (id = 1),
    epoch bigint NOT NULL
);
INSERT INTO controls (id, epoch) VALUES (1, 1);

-- No foreign key: checking one would lock the session's row at every step.
CREATE TABLE records (
    session_id  text COLLATE "C" NOT NULL,
    sequence    bigint NOT NULL,
    epoch       bigint NOT NULL,
    recorded_at timestamptz NOT NULL,
    allowed     bigint NOT NULL,
    asked       bigint NOT NULL,
    denied      bigint NOT NULL,
    body        bytea NOT NULL,
    PRIMARY KEY (session_id, sequence)
);
CREATE INDEX records_refused ON records (session_id) WHERE asked > 0 OR denied > 0;

-- lz4 packs a body as small as the default, pglz, in a fraction of the time. A server may be built without it.
-- +goose StatementBegin
DO $$ BEGIN
    ALTER TABLE records ALTER body SET COMPRESSION lz4;
EXCEPTION WHEN feature_not_supported THEN
    ALTER TABLE records ALTER body SET STORAGE EXTERNAL;
END $$;
-- +goose StatementEnd

CREATE TABLE sessions (
    id          text COLLATE "C" PRIMARY KEY,
    application text COLLATE "C" NOT NULL,
    user_id     text COLLATE "C" NOT NULL,
    title       text NOT NULL,
    shadow      boolean NOT NULL,
    started_at  timestamptz NOT NULL,
    expires_at  timestamptz NOT NULL,
    ended_at    timestamptz,
    end_reason  text NOT NULL,
    over_at     timestamptz GENERATED ALWAYS AS (CASE WHEN ended_at < expires_at THEN ended_at ELSE expires_at END) STORED
);
CREATE INDEX sessions_newest ON sessions (started_at, id);
CREATE INDEX sessions_by_application ON sessions (application, started_at, id);
CREATE INDEX sessions_by_user ON sessions (user_id, started_at, id);
CREATE INDEX sessions_over ON sessions (over_at);

CREATE TABLE approvals (
    id              text COLLATE "C" PRIMARY KEY,
    session_id      text COLLATE "C" NOT NULL,
    application     text COLLATE "C" NOT NULL,
    state           text NOT NULL,
    created_at      timestamptz NOT NULL,
    expires_at      timestamptz NOT NULL,
    notice_attempts bigint NOT NULL,
    notice_due_at   timestamptz
);
CREATE INDEX approvals_newest ON approvals (created_at, id);
CREATE INDEX approvals_by_application ON approvals (application, created_at, id);
CREATE INDEX approvals_by_session ON approvals (session_id, created_at, id);
CREATE INDEX approvals_pending ON approvals (expires_at) WHERE state = 'pending';

CREATE TABLE keys (
    id          text COLLATE "C" PRIMARY KEY,
    kind        text NOT NULL,
    application text NOT NULL,
    name        text NOT NULL,
    hash        bytea NOT NULL,
    created_at  timestamptz NOT NULL,
    revoked_at  timestamptz
);

CREATE TABLE stops (
    application text COLLATE "C" PRIMARY KEY,
    epoch       bigint NOT NULL
);

CREATE TABLE configurations (
    epoch        bigint PRIMARY KEY,
    version      text NOT NULL,
    published_at timestamptz NOT NULL,
    body         bytea NOT NULL
);
