# The full edition as an HTTP server. See docs/http.md.
FROM --platform=$BUILDPLATFORM golang:1.26 AS build
WORKDIR /src
ENV CGO_ENABLED=0 GOTOOLCHAIN=auto
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN go run ./internal/vision/models/fetch -optional
ARG TARGETOS TARGETARCH VERSION
RUN GOOS=$TARGETOS GOARCH=$TARGETARCH go build -trimpath -o /lacuna \
    -ldflags "-s -w -X github.com/lacuna-mcp/lacuna/internal/version.Version=$VERSION" ./cmd/full

FROM gcr.io/distroless/static-debian12:nonroot
COPY --from=build /lacuna /usr/local/bin/lacuna
# On this address the server does not start without LACUNA_HTTP_TOKEN.
ENV LACUNA_HTTP_HOST=0.0.0.0 PORT=10000
EXPOSE 10000
ENTRYPOINT ["/usr/local/bin/lacuna"]
CMD ["serve", "--http"]
