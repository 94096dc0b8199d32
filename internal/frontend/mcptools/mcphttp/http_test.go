package mcphttp

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/lacuna-mcp/lacuna/internal/frontend/mcptools"
	"github.com/lacuna-mcp/lacuna/internal/frontend/mcptools/mcptest"
	"github.com/lacuna-mcp/lacuna/internal/system/settings"
	"github.com/lacuna-mcp/lacuna/internal/tools/job/jobtest"
)

const initialize = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":` +
	`{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}`

func newHandler(t *testing.T, config *settings.Settings) http.Handler {
	server, err := mcptools.New(jobtest.Program(), config, mcptools.Options{Remote: true, InProcess: true})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Close)
	return Handler("sample", server.MCP, config)
}

// ask hands a request to the handler, with no network between them.
func ask(h http.Handler, method, url, body string, header ...string) *httptest.ResponseRecorder {
	r := httptest.NewRequest(method, url, strings.NewReader(body))
	r.Header.Set("Content-Type", "application/json")
	r.Header.Set("Accept", "application/json, text/event-stream")
	for i := 0; i < len(header); i += 2 {
		r.Header.Set(header[i], header[i+1])
	}
	w := httptest.NewRecorder()
	h.ServeHTTP(w, r)
	return w
}

func TestGuards(t *testing.T) {
	const listed = "https://app.example"
	config := settings.Default()
	config.HTTPOrigins = []string{listed}
	local := newHandler(t, config)
	exposed := *config
	exposed.HTTPHost, exposed.HTTPToken = "0.0.0.0", "s3cret"
	public := newHandler(t, &exposed)
	const here, there = "http://localhost:10000", "https://lacuna.example"

	for name, c := range map[string]struct {
		got    *httptest.ResponseRecorder
		status int
		body   string
		cors   string
	}{
		"health":              {ask(local, "GET", here+"/health", ""), 200, `{"status":"ok"}`, ""},
		"information":         {ask(local, "GET", "http://[::1]:10000/", ""), 200, `"mcp":"/mcp"`, ""},
		"unknown path":        {ask(local, "GET", here+"/other", ""), 404, "", ""},
		"old handshake":       {ask(local, "POST", here+"/mcp", initialize), 200, `"protocolVersion":"2025-11-25"`, ""},
		"too large":           {ask(local, "POST", here+"/mcp", strings.Repeat(" ", mcptools.MaxArguments)+initialize), 413, "", ""},
		"not JSON":            {ask(local, "POST", here+"/mcp", "{"), 400, "", ""},
		"foreign host":        {ask(local, "GET", "http://localhost.example/health", ""), 403, "Host", ""},
		"foreign origin":      {ask(local, "POST", here+"/mcp", initialize, "Origin", listed+".other.example"), 403, "Origin", ""},
		"another local port":  {ask(local, "POST", here+"/mcp", initialize, "Origin", "http://localhost:3000"), 403, "Origin", ""},
		"opaque origin":       {ask(local, "POST", here+"/mcp", initialize, "Origin", "null"), 403, "Origin", ""},
		"own origin":          {ask(local, "POST", here+"/mcp", initialize, "Origin", here), 200, "", ""},
		"listed origin":       {ask(local, "POST", here+"/mcp", initialize, "Origin", listed, "Sec-Fetch-Site", "cross-site"), 200, "", listed},
		"preflight":           {ask(public, "OPTIONS", there+"/mcp", "", "Origin", listed), 204, "", listed},
		"foreign preflight":   {ask(public, "OPTIONS", there+"/mcp", "", "Origin", "https://other.example"), 403, "", ""},
		"no token":            {ask(public, "POST", there+"/mcp", initialize), 401, "Bearer", ""},
		"wrong token":         {ask(public, "POST", there+"/mcp", initialize, "Authorization", "Bearer s3cre"), 401, "", ""},
		"wrong scheme":        {ask(public, "POST", there+"/mcp", initialize, "Authorization", "Basic s3cret"), 401, "", ""},
		"token":               {ask(public, "POST", there+"/mcp", initialize, "Authorization", "bearer s3cret"), 200, "opens no files", ""},
		"health needs no key": {ask(public, "GET", there+"/health", ""), 200, "ok", ""},
	} {
		cors := c.got.Header().Get("Access-Control-Allow-Origin")
		if c.got.Code != c.status || !strings.Contains(c.got.Body.String(), c.body) || cors != c.cors {
			t.Errorf("%s: status %d, CORS %q, body %.200s", name, c.got.Code, cors, c.got.Body)
		}
	}
}

func TestOnlyLoopbackGoesWithoutAToken(t *testing.T) {
	config := settings.Default()
	for _, config.HTTPHost = range []string{"0.0.0.0", "::"} {
		if _, err := Listen(config); err == nil || !strings.Contains(err.Error(), "LACUNA_HTTP_TOKEN") {
			t.Errorf("%s: %v", config.HTTPHost, err)
		}
	}
}

// start serves on a free loopback port. stop returns what Serve did.
func start(t *testing.T, h http.Handler) (url string, stop func() error) {
	config := settings.Default()
	config.Port = 0
	listener, err := Listen(config)
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	served := make(chan error, 1)
	go func() { served <- Serve(ctx, listener, h) }()
	return "http://" + listener.Addr().String(), func() error { cancel(); return <-served }
}

func TestFiftyClientsSeeOnlyTheirOwnData(t *testing.T) {
	url, _ := start(t, newHandler(t, settings.Default()))
	var clients sync.WaitGroup
	defer clients.Wait()
	ready := make(chan struct{})
	defer close(ready)
	for i := range 50 {
		c := mcptest.Connect(t, &mcp.StreamableClientTransport{Endpoint: url + "/mcp"}, nil)
		clients.Go(func() {
			<-ready
			mine, seen := fmt.Sprintf("client-%02d", i)+strings.Repeat(".", 200), 0
			parts := c.Parts("lines", mcptest.Args{"count": 100, "line": mine})
			for _, part := range append(parts, c.Call("echo", mcptest.Args{"text": mine})) {
				if n := strings.Count(part.Text, mine); !part.IsError && n == strings.Count(part.Text, "client-") {
					seen += n
				}
			}
			if len(parts) < 2 || seen != 201 {
				t.Errorf("client %d saw its own text %d times, in %d parts", i, seen, len(parts))
			}
		})
	}
}

func TestShutdownLetsRequestsFinish(t *testing.T) {
	stopped := make(chan error, 1)
	entered, release := make(chan struct{}), make(chan struct{})
	url, stop := start(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/slow" {
			close(entered)
			<-release
		}
		fmt.Fprint(w, "done")
	}))
	go func() {
		<-entered
		go func() { stopped <- stop() }()
		for { // until new requests are refused
			response, err := http.Get(url)
			if err != nil {
				break
			}
			response.Body.Close()
		}
		close(release)
	}()
	response, err := http.Get(url + "/slow")
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if body, _ := io.ReadAll(response.Body); string(body) != "done" || <-stopped != nil {
		t.Errorf("got %q", body)
	}
}
