// Package textserver serves Lacuna's text tools from your own program, with your
// own detection added to the built-in rules.
package textserver

import (
	"os"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/lacuna-mcp/lacuna/detect"
	"github.com/lacuna-mcp/lacuna/internal/format"
	"github.com/lacuna-mcp/lacuna/internal/frontend/mcptools"
	"github.com/lacuna-mcp/lacuna/internal/system/settings"
	"github.com/lacuna-mcp/lacuna/internal/tools/input"
	"github.com/lacuna-mcp/lacuna/internal/tools/job"
	"github.com/lacuna-mcp/lacuna/internal/tools/policytools"
	"github.com/lacuna-mcp/lacuna/internal/tools/texttools"
)

// A Server is an MCP server, ready to be run on any transport.
type Server struct {
	*mcp.Server
	tools *mcptools.Server
}

// New returns a server of the text, tokenmap and policy toolsets, which also
// replace whatever the providers find. A finding of a kind of your own, such as
// "ticket", becomes [TICKET_1] in protect and an ID_NUMBER in sanitize_text.
//
// The LACUNA_* variables apply, but files are opened only in folders that
// LACUNA_ALLOWED_DIRS names, and are parsed in this process.
func New(providers ...detect.Provider) (*Server, error) {
	config, err := settings.Load(os.Getenv, settings.Arguments{})
	if err != nil {
		return nil, err
	}
	tools, err := mcptools.New(&job.Program{
		Name:    "lacuna-text",
		Title:   "Lacuna: keep names and identifiers out of text",
		Formats: format.Readers(),
		Entries: []job.Entry{
			texttools.Protect, texttools.ReleaseToFile, texttools.ReleaseToClient, texttools.CheckOutput, texttools.DiscardSession, texttools.Sanitize,
			texttools.Redact, texttools.Reinstate, texttools.SelfCheck,
			policytools.ReadClean, policytools.VerifyOutput, policytools.VerifyFile, input.Transcribe,
		},
		Setup: func(env *job.Env) error {
			env.Providers = append(env.Providers, providers...)
			return policytools.Setup(env)
		},
	}, config, mcptools.Options{Remote: true, InProcess: true})
	if err != nil {
		return nil, err
	}
	return &Server{tools.MCP, tools}, nil
}

// Close cancels the calls that are still running.
func (s *Server) Close() { s.tools.Close() }
