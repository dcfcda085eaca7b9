FROM --platform=$BUILDPLATFORM golang:1.26-trixie AS server
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETARCH
ARG VERSION=dev
RUN CGO_ENABLED=0 GOARCH=$TARGETARCH go build -trimpath -ldflags "-s -w -X main.version=$VERSION" -o /authz-server ./cmd/authz-server

# Debian's own Z3 is too old: it decides about half as many comparisons.
FROM python:3.13-slim-trixie AS z3
ARG Z3_VERSION=5.5.0.0
COPY scripts/install-z3 /install-z3
RUN /install-z3 "$Z3_VERSION" /z3

# Z3 needs the C++ library, which this image has.
FROM debian:trixie-slim
COPY --from=server /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=server /authz-server /usr/local/bin/
COPY --from=z3 /z3 /usr/local/bin/
USER 65532:65532
RUN z3 --version && authz-server --version
EXPOSE 7420 7421
ENTRYPOINT ["authz-server"]
CMD ["--help"]
