// Package worker runs jobs in child processes, so that a bad document fails one
// call and not the server.
//
// A worker is the server's own binary, started with one argument when first
// needed and kept warm. It is stopped when its call is cancelled, when it passes
// the memory cap, and when it makes no progress for the timeout. It ends, with
// its own children, as soon as its standard input closes, which is how it never
// outlives a server, however that died.
//
// Each message is a line of JSON, followed by a JSON body of the size it gives.
// The server sends a greeting and then one request at a time; the worker answers
// each with any number of progress messages and one outcome.
package worker

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"reflect"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"

	"github.com/lacuna-mcp/lacuna/internal/system/settings"
	"github.com/lacuna-mcp/lacuna/internal/tools/job"
)

// argument makes the binary a worker.
const argument = "--internal-worker"

// exitMemory is the exit code of a worker that passed the memory cap.
const exitMemory = 70

type message struct {
	Greeting *greeting `json:"greeting,omitzero"`
	Job      string    `json:"job,omitzero"` // the body is its request
	Progress *progress `json:"progress,omitzero"`
	Error    *fault    `json:"error,omitzero"` // the body is any job.Failure's result
	Size     int       `json:"size,omitzero"`
	body     []byte    // with none of the above, the result
}

type greeting struct {
	Version  string
	Settings *settings.Settings
	Folders  []string
	SpareKey string
}

type progress struct{ Done, Total int }

type fault struct {
	Message string
	Failure bool
	Exit    int
}

// options keep nil apart from empty.
func options() json.Options {
	return json.JoinOptions(jsonv1.DefaultOptionsV1(), jsonv1.ReportErrorsWithLegacySemantics(false), jsontext.EscapeForHTML(false))
}

func (m message) writeTo(w io.Writer) error {
	m.Size = len(m.body)
	line, err := json.Marshal(m, options())
	if err != nil {
		return err
	}
	if _, err = w.Write(append(line, '\n')); err == nil && m.Size > 0 {
		_, err = w.Write(m.body)
	}
	return err
}

func readMessage(r *bufio.Reader) (m message, err error) {
	line, err := r.ReadBytes('\n')
	if err == nil {
		err = json.Unmarshal(line, &m, options())
	}
	if err == nil {
		m.body = make([]byte, m.Size)
		_, err = io.ReadFull(r, m.body)
	}
	return m, err
}

// slots returns pointers to the parts of *pointer that travel: a struct's own
// fields one by one, so that json:"-" and omitempty lose nothing.
func slots(pointer reflect.Value) []any {
	value := pointer.Elem()
	_, encodesItself := pointer.Interface().(json.Unmarshaler)
	if encodesItself || value.Kind() != reflect.Struct {
		return []any{pointer.Interface()}
	}
	var pointers []any
	var add func(reflect.Value)
	add = func(v reflect.Value) {
		for f, field := range v.Fields() {
			if f.Anonymous && f.Type.Kind() == reflect.Struct {
				add(field)
			} else if f.IsExported() {
				pointers = append(pointers, field.Addr().Interface())
			}
		}
	}
	add(value)
	return pointers
}

func encodeValue(t reflect.Type, value any) ([]byte, error) {
	pointer := reflect.New(t)
	if value != nil {
		pointer.Elem().Set(reflect.ValueOf(value))
	}
	data, err := json.Marshal(slots(pointer), options())
	return data, withoutContent(err)
}

func decodeValue(t reflect.Type, data []byte) (any, error) {
	pointer := reflect.New(t)
	dec := jsontext.NewDecoder(bytes.NewBuffer(data), options())
	_, err := dec.ReadToken()
	for _, slot := range slots(pointer) {
		if err == nil {
			err = json.UnmarshalDecode(dec, slot)
		}
	}
	return pointer.Elem().Interface(), withoutContent(err)
}

// withoutContent drops the place and value that JSON errors quote.
func withoutContent(err error) error {
	if semantic, ok := errors.AsType[*json.SemanticError](err); ok {
		return fmt.Errorf("internal error: a %v cannot pass between server and worker; please report this", semantic.GoType)
	} else if err != nil {
		return errors.New("internal error: a value cannot pass between server and worker; please report this")
	}
	return nil
}

func errorMessage(err error) message {
	m := message{Error: &fault{Message: err.Error()}}
	if failure, ok := errors.AsType[*job.Failure](err); ok {
		m.Error.Failure, m.Error.Exit = true, failure.Exit
		if failure.Result != nil {
			m.body, _ = job.Encode(failure.Result) // without it, the message still gets through
		}
	}
	return m
}

func (m message) err() error {
	if !m.Error.Failure {
		return errors.New(m.Error.Message)
	}
	failure := &job.Failure{Message: m.Error.Message, Exit: m.Error.Exit}
	if len(m.body) > 0 {
		failure.Result = jsontext.Value(m.body)
	}
	return failure
}
