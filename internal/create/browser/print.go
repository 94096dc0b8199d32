// Package browser prints a page with an installed Chrome, Chromium, Edge or Brave.
//
// The browser fetches nothing itself. The page has an origin that does not exist,
// and each of its requests is answered from here or refused. Behind that, its
// content policy allows no other origin, and no host resolves.
package browser

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
)

// Origin is where a Page and its resources seem to be.
const Origin = "https://document.invalid"

const policy = "default-src 'none'; img-src 'self' data:; font-src 'self' data:; style-src 'self' data: 'unsafe-inline'; " +
	"base-uri 'none'; form-action 'none'; sandbox allow-same-origin"

// Page is what to print.
type Page struct {
	URL  string // below Origin
	HTML []byte // in UTF-8
	// Load returns an image, style sheet or font below Origin, or nil to refuse it.
	Load func(url string, isStyle bool) *Resource
}

// Resource is a file that a page uses.
type Resource struct {
	MIMEType string
	Data     []byte
}

// Printed is a finished PDF.
type Printed struct {
	PDF []byte
	// Refused counts the images, style sheets and fonts that were not loaded.
	Refused int
}

// Print starts the browser at bin, prints the page and ends the browser.
func Print(ctx context.Context, bin string, page Page) (Printed, error) {
	t := tab{Page: page, loaded: map[string]bool{}}
	err := withBrowser(ctx, bin, func(c *connection) error {
		t.connection, c.onEvent = c, t.handle
		if err := t.open(); err != nil {
			return err
		}
		if err := t.load(); err != nil {
			return err
		}
		return t.print()
	})
	return t.Printed, err
}

type tab struct {
	*connection
	Page
	Printed
	served bool
	loaded map[string]bool // by loader, since the blank page loads too
}

// open makes a private tab, so that nothing of the document reaches the profile.
func (t *tab) open() error {
	var ids struct{ BrowserContextID, TargetID, SessionID string }
	if err := t.call("Target.createBrowserContext", nil, &ids); err != nil {
		return err
	}
	if err := t.call("Target.createTarget", params{"url": "about:blank", "browserContextId": ids.BrowserContextID}, &ids); err != nil {
		return err
	}
	if err := t.call("Target.attachToTarget", params{"targetId": ids.TargetID, "flatten": true}, &ids); err != nil {
		return err
	}
	t.session = ids.SessionID
	// Each reply is awaited: a setting that is still on its way can be overtaken by the page.
	return errors.Join(
		t.call("Fetch.enable", nil, nil),
		t.call("Emulation.setScriptExecutionDisabled", params{"value": true}, nil), // which the policy also sees to
		t.call("Emulation.setEmulatedMedia", params{"media": "print"}, nil),        // so that print styles load with the page
		t.call("Network.enable", nil, nil),
		t.call("Page.enable", nil, nil),
		t.call("Page.setLifecycleEventsEnabled", params{"enabled": true}, nil))
}

func (t *tab) load() error {
	var navigation struct{ LoaderID, ErrorText string }
	err := t.call("Page.navigate", params{"url": t.URL}, &navigation)
	if err == nil && navigation.ErrorText != "" {
		return errors.New("the browser would not show the document: " + navigation.ErrorText)
	}
	for err == nil && !t.loaded[navigation.LoaderID] {
		_, err = t.next()
	}
	return err
}

func (t *tab) print() error {
	var printed struct{ Data []byte } // not as a stream, which goes through a temporary file
	err := t.call("Page.printToPDF", params{
		"printBackground": true, "preferCSSPageSize": true, "generateTaggedPDF": true, "generateDocumentOutline": true,
	}, &printed)
	t.PDF = printed.Data
	return err
}

// event has the fields of all the events that matter.
type event struct {
	RequestID    string
	Request      struct{ URL string }
	ResourceType string
	Type         string
	Name         string
	LoaderID     string
}

func isResource(kind string) bool { return kind == "Image" || kind == "Stylesheet" || kind == "Font" }

func (t *tab) handle(method string, fields json.RawMessage) error {
	var e event
	switch method {
	case "Page.lifecycleEvent":
		if json.Unmarshal(fields, &e) == nil && e.Name == "load" {
			t.loaded[e.LoaderID] = true
		}
	case "Inspector.targetCrashed", "Target.detachedFromTarget":
		return errors.New("the browser could not lay out the document: try a smaller one")
	case "Network.loadingFailed":
		if json.Unmarshal(fields, &e) == nil && isResource(e.Type) {
			t.Refused++
		}
	case "Fetch.requestPaused":
		if err := json.Unmarshal(fields, &e); err != nil {
			return err
		}
		return t.answer(e)
	}
	return nil
}

func (t *tab) answer(e event) error {
	var resource *Resource
	if e.ResourceType == "Document" && !t.served {
		resource, t.served = &Resource{"text/html; charset=utf-8", t.HTML}, true
	} else if isResource(e.ResourceType) && strings.HasPrefix(e.Request.URL, Origin+"/") {
		resource = t.Load(e.Request.URL, e.ResourceType == "Stylesheet")
	}
	if resource == nil {
		return t.send("Fetch.failRequest", params{"requestId": e.RequestID, "errorReason": "Aborted"})
	}
	return t.send("Fetch.fulfillRequest", params{
		"requestId": e.RequestID, "responseCode": 200, "body": append([]byte{}, resource.Data...),
		"responseHeaders": []params{{"name": "Content-Type", "value": resource.MIMEType}, {"name": "Content-Security-Policy", "value": policy}},
	})
}

var errClosed = errors.New("the browser ended before it had printed")

type params = map[string]any

// message is a reply or an event of the DevTools protocol.
type message struct {
	ID     int
	Result json.RawMessage
	Error  *struct{ Message string }

	Method string
	Params json.RawMessage
}

// connection speaks the DevTools protocol over a pipe, where each message is JSON
// ended by a NUL. Unlike a debugging port, no other process can reach it. It is
// for one goroutine, and handles events while it waits for a reply.
type connection struct {
	commands io.Writer
	replies  *bufio.Reader
	lastID   int

	session string // of the page that commands go to
	onEvent func(method string, params json.RawMessage) error
}

func newConnection(commands io.Writer, replies io.Reader) *connection {
	return &connection{commands: commands, replies: bufio.NewReaderSize(replies, 64<<10)}
}

// send gives a command whose reply does not matter.
func (c *connection) send(method string, p params) error {
	c.lastID++
	command, err := json.Marshal(struct {
		ID      int    `json:"id"`
		Session string `json:"sessionId,omitempty"`
		Method  string `json:"method"`
		Params  params `json:"params,omitempty"`
	}{c.lastID, c.session, method, p})
	if err != nil {
		return err
	}
	if _, err := c.commands.Write(append(command, 0)); err != nil {
		return errClosed
	}
	return nil
}

// call gives a command, and decodes its reply into result unless that is nil.
func (c *connection) call(method string, p params, result any) error {
	if err := c.send(method, p); err != nil {
		return err
	}
	for id := c.lastID; ; {
		m, err := c.next()
		switch {
		case err != nil:
			return err
		case m.ID != id:
		case m.Error != nil:
			return fmt.Errorf("the browser refused %s: %s", method, m.Error.Message)
		case result == nil:
			return nil
		default:
			return json.Unmarshal(m.Result, result)
		}
	}
}

// next reads one message, and handles it if it is an event.
func (c *connection) next() (m message, err error) {
	data, err := c.replies.ReadBytes(0)
	if err != nil || json.Unmarshal(data[:len(data)-1], &m) != nil {
		return m, errClosed
	}
	if m.Method != "" && c.onEvent != nil {
		err = c.onEvent(m.Method, m.Params)
	}
	return m, err
}
