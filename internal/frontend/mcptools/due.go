package mcptools

import (
	"bytes"
	"encoding/json"
	"slices"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// A reply is the line that answers one line of input.
type reply struct {
	batch   bool // which only protocol 2025-03-26 has
	waiting int
	answers [][]byte
}

// line returns nil if there is nothing to say, or not yet.
func (r *reply) line() []byte {
	switch {
	case r.waiting > 0 || len(r.answers) == 0:
		return nil
	case r.batch:
		return slices.Concat([]byte("["), bytes.Join(r.answers, []byte(",")), []byte("]"))
	}
	return r.answers[0]
}

// dueCalls are the calls that have been read and not yet answered.
type dueCalls struct {
	mu    sync.Mutex
	calls map[jsonrpc.ID]*dueCall
}

type dueCall struct {
	reply     *reply
	cancelled bool
}

// note records a call or its cancellation, and reports false if the call's id is in use.
func (d *dueCalls) note(message jsonrpc.Message, r *reply) bool {
	request, ok := message.(*jsonrpc.Request)
	d.mu.Lock()
	defer d.mu.Unlock()
	switch {
	case !ok:
	case request.IsCall() && d.calls[request.ID] != nil:
		return false
	case request.IsCall():
		d.calls[request.ID] = &dueCall{reply: r}
		r.waiting++
	case request.Method == "notifications/cancelled":
		var params struct{ RequestID any }
		_ = json.Unmarshal(request.Params, &params) // one that makes no sense is ignored
		if id, err := jsonrpc.MakeID(params.RequestID); err == nil && d.calls[id] != nil {
			d.calls[id].cancelled = true
		}
	}
	return true
}

// answer returns the line that a response completes, if any. The SDK answers a
// cancelled call, which the protocol says not to do.
func (d *dueCalls) answer(id jsonrpc.ID, response []byte) []byte {
	d.mu.Lock()
	defer d.mu.Unlock()
	call := d.calls[id]
	if call == nil {
		return response
	}
	delete(d.calls, id)
	if call.reply.waiting--; !call.cancelled {
		call.reply.answers = append(call.reply.answers, response)
	}
	return call.reply.line()
}

func (d *dueCalls) count() int {
	d.mu.Lock()
	defer d.mu.Unlock()
	return len(d.calls)
}
