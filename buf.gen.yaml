version: v2
clean: true
plugins:
  - local: .tools/bin/protoc-gen-go
    out: api/gen
    opt: paths=source_relative
  - local: .tools/bin/protoc-gen-go-grpc
    out: api/gen
    opt: paths=source_relative
