package main

import (
	"context"
	"net"
	"sync/atomic"

	"github.com/jackc/pgx/v5/pgxpool"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"

	remitv1 "github.com/remit-authz/remit/api/gen/remit/v1"
)

// floor is the least that a durable authorizer can do: take the request over gRPC, and insert it.
type floor struct {
	remitv1.UnimplementedAuthzServiceServer
	pool *pgxpool.Pool
	rows atomic.Int64
}

func (f *floor) Authorize(ctx context.Context, request *remitv1.AuthorizeRequest) (*remitv1.AuthorizeResponse, error) {
	body, err := proto.Marshal(request)
	if err != nil {
		return nil, err
	}
	if _, err := f.pool.Exec(ctx, `INSERT INTO floor VALUES ($1, $2)`, f.rows.Add(1), body); err != nil {
		return nil, err
	}
	return &remitv1.AuthorizeResponse{Decisions: []*remitv1.Decision{{Proceed: true}}}, nil
}

// serveFloor runs in a process of its own, as the others do. Each caller gets a connection to the database.
func serveFloor(ctx context.Context, address, database string) error {
	pool, err := pgxpool.New(ctx, database+"&pool_max_conns=32")
	if err != nil {
		return err
	}
	if _, err := pool.Exec(ctx, `CREATE TABLE floor (id bigint PRIMARY KEY, body bytea NOT NULL)`); err != nil {
		return err
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return err
	}
	server := grpc.NewServer()
	remitv1.RegisterAuthzServiceServer(server, &floor{pool: pool})
	return server.Serve(listener)
}
