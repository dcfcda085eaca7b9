package server

import (
	"context"
	"runtime"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/encoding"
	protocodec "google.golang.org/grpc/encoding/proto"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/keepalive"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/reflection"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	remitv1 "github.com/remit-authz/remit/api/gen/remit/v1"
	"github.com/remit-authz/remit/internal/authority"
	"github.com/remit-authz/remit/internal/limit"
)

func (s *Server) newGRPC() *grpc.Server {
	const streamsPerConnection, workersPerCore = 1024, 32
	const streamWindow, connectionWindow = 1 << 20, 16 << 20
	rpc := grpc.NewServer(
		grpc.MaxRecvMsgSize(limit.RequestSize.Max),
		grpc.ForceServerCodecV2(countingCodec{encoding.GetCodecV2(protocodec.Name)}),
		grpc.MaxConcurrentStreams(streamsPerConnection),
		// With windows that grow, a ping and a window update would follow nearly every request.
		grpc.StaticStreamWindowSize(streamWindow), grpc.StaticConnWindowSize(connectionWindow),
		grpc.ConnectionTimeout(openingTimeout),
		// A step's stack is deep, and a new goroutine would grow it again for each request.
		grpc.NumStreamWorkers(uint32(workersPerCore*runtime.GOMAXPROCS(0))),
		// A client that reconnects looks the name up again, and so finds new replicas. The grace outlasts WaitApproval.
		grpc.KeepaliveParams(keepalive.ServerParameters{MaxConnectionAge: 5 * time.Minute, MaxConnectionAgeGrace: 5 * time.Minute}),
		grpc.KeepaliveEnforcementPolicy(keepalive.EnforcementPolicy{MinTime: 5 * time.Second, PermitWithoutStream: true}),
	)
	// An interceptor would never learn of a request that cannot be decoded, so the handlers are wrapped.
	service := remitv1.AuthzService_ServiceDesc
	service.Methods = nil
	for _, method := range remitv1.AuthzService_ServiceDesc.Methods {
		service.Methods = append(service.Methods, grpc.MethodDesc{MethodName: method.MethodName, Handler: s.grpcHandler(method)})
	}
	rpc.RegisterService(&service, s.options.Authority)
	grpc_health_v1.RegisterHealthServer(rpc, s.health)
	reflection.Register(rpc)
	return rpc
}

func (s *Server) grpcHandler(method grpc.MethodDesc) grpc.MethodHandler {
	return func(_ any, ctx context.Context, receive func(any) error, _ grpc.UnaryServerInterceptor) (any, error) {
		var authorization string
		if values := metadata.ValueFromIncomingContext(ctx, "authorization"); len(values) == 1 {
			authorization = values[0]
		}
		return s.call(ctx, method, authorization, func(request any) error {
			target := &counted{request: request.(proto.Message)}
			err := receive(target)
			if target.fault != nil {
				return authority.Invalid("request", target.fault)
			}
			switch status.Code(err) {
			case codes.ResourceExhausted:
				return authority.Invalid("request", &limit.Error{Bound: limit.RequestSize})
			case codes.Internal:
				return authority.Invalid("request", err)
			default:
				return err
			}
		})
	}
}
