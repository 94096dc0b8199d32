// Package mcphttp serves an MCP server over Streamable HTTP, as docs/http.md describes.
package mcphttp

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/lacuna-mcp/lacuna/internal/frontend/mcptools"
	"github.com/lacuna-mcp/lacuna/internal/system/settings"
	"github.com/lacuna-mcp/lacuna/internal/version"
)

// shutdownWait is shorter than the 30 seconds that Render and Kubernetes allow.
const shutdownWait = 25 * time.Second

// Listen binds the configured address. Only loopback may go without a token.
func Listen(config *settings.Settings) (net.Listener, error) {
	if !isLoopback(config.HTTPHost) && config.HTTPToken == "" {
		return nil, fmt.Errorf("other machines can reach %s (LACUNA_HTTP_HOST), so LACUNA_HTTP_TOKEN must be set to a long random secret", config.HTTPHost)
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(config.HTTPHost, strconv.Itoa(config.Port)))
	if err != nil {
		return nil, fmt.Errorf("%w: choose another PORT or LACUNA_HTTP_HOST", err)
	}
	return listener, nil
}

// Serve answers requests until ctx is done, and then lets those under way finish.
func Serve(ctx context.Context, listener net.Listener, handler http.Handler) error {
	server := &http.Server{
		Handler:           handler,
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       2 * time.Minute,
		WriteTimeout:      4 * time.Minute,
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    64 << 10,
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	wait, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownWait)
	defer cancel()
	if server.Shutdown(wait) != nil {
		return server.Close()
	}
	return nil
}

// Handler serves /mcp, /health and /, behind the Host, Origin and token checks.
func Handler(name string, server *mcp.Server, config *settings.Settings) http.Handler {
	endpoint := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{
		Stateless:                    true, // the 2026-07-28 protocol needs it, and idle clients then cost nothing
		PropagateRequestCancellation: true,
		MaxRequestBodyBytes:          mcptools.MaxArguments,
		DisableLocalhostProtection:   true, // guard checks Host, for every path
	})
	mux := http.NewServeMux()
	mux.Handle("/mcp", requireToken(config.HTTPToken, endpoint))
	mux.Handle("GET /health", constant(map[string]string{"status": "ok"}))
	mux.Handle("GET /{$}", constant(map[string]string{
		"name": name, "version": version.Version, "transport": "streamable-http", "mcp": "/mcp", "health": "/health",
	}))
	return guard(config, mux)
}

func constant(body map[string]string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(body) // the client has gone
	}
}

func isLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && address.IsLoopback()
}

// guard keeps web pages out. On loopback, a foreign Host means DNS rebinding.
// Elsewhere the server's public name is unknown, and the token does that work.
func guard(config *settings.Settings, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("X-Content-Type-Options", "nosniff")
		header.Add("Vary", "Origin")
		if isLoopback(config.HTTPHost) && !isLoopback((&url.URL{Host: r.Host}).Hostname()) {
			http.Error(w, "the Host header must be localhost or a loopback address", http.StatusForbidden)
			return
		}
		switch origin := r.Header.Get("Origin"); {
		case slices.Contains(config.HTTPOrigins, origin):
			header.Set("Access-Control-Allow-Origin", origin)
			header.Set("Access-Control-Expose-Headers", "WWW-Authenticate")
			if r.Method == http.MethodOptions {
				header.Set("Access-Control-Allow-Methods", "GET, POST, DELETE")
				header.Set("Access-Control-Allow-Headers", r.Header.Get("Access-Control-Request-Headers"))
				header.Set("Access-Control-Max-Age", "600")
				w.WriteHeader(http.StatusNoContent)
				return
			}
		case origin != "" && origin != "http://"+r.Host && origin != "https://"+r.Host:
			http.Error(w, "this Origin is not in LACUNA_HTTP_ORIGINS", http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	})
}

func requireToken(token string, next http.Handler) http.Handler {
	if token == "" {
		return next
	}
	want := sha256.Sum256([]byte(token)) // hashed, so that its length stays secret too
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		scheme, given, _ := strings.Cut(r.Header.Get("Authorization"), " ")
		got := sha256.Sum256([]byte(strings.TrimSpace(given)))
		if !strings.EqualFold(scheme, "Bearer") || subtle.ConstantTimeCompare(got[:], want[:]) != 1 {
			w.Header().Set("WWW-Authenticate", `Bearer realm="lacuna"`)
			http.Error(w, "send the server's token as Authorization: Bearer TOKEN", http.StatusUnauthorized)
			return
		}
		next.ServeHTTP(w, r)
	})
}
