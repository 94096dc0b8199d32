// Package cli is the full edition's command line. It turns a program's entries
// into verbs, and without a verb it starts the MCP server.
package cli

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/lacuna-mcp/lacuna/internal/frontend/worker"
	"github.com/lacuna-mcp/lacuna/internal/tools/job"
	"github.com/lacuna-mcp/lacuna/internal/version"
)

// Main runs the program as os.Args asks, and exits.
func Main(program *job.Program) {
	worker.RunIfChild(program)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	console := &job.Console{
		In: os.Stdin, Out: os.Stdout, Err: os.Stderr,
		OutIsTerminal: isTerminal(os.Stdout), ErrIsTerminal: isTerminal(os.Stderr),
	}
	if err := newRoot(program, console).ExecuteContext(ctx); err != nil {
		console.Fail("", err)
	}
	os.Exit(console.ExitCode())
}

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

// An app is what every verb needs.
type app struct {
	program *job.Program
	console *job.Console
}

func newRoot(program *job.Program, console *job.Console) *cobra.Command {
	cobra.MousetrapHelpText = "" // a host that Explorer started may start us
	a := &app{program, console}
	root := a.serveCommand(program.Name)
	root.Long = program.Title + `.

Without a command, this is an MCP server on standard input and output.
Commands exit with 0 if all is well, 1 if they found something or a check
failed, 2 on an error, and 3 if something could not be inspected.
A FILE of "-" is standard input.`
	root.Example = indent(program.Example)
	root.SetUsageTemplate(strings.ReplaceAll(root.UsageTemplate(), ".FlagUsages ", ".FlagUsagesWrapped 100 "))
	root.Version = version.Version
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SuggestionsMinimumDistance = 2
	root.SetFlagErrorFunc(usageError)
	root.Flags().BoolP("version", "v", false, "Print the version.")

	contents := program.Contents()
	for _, spec := range contents.Jobs {
		if spec.Verb != nil {
			root.AddCommand(a.jobCommand(spec))
		}
	}
	for _, spec := range contents.Commands {
		root.AddCommand(a.customCommand(spec))
	}
	root.AddCommand(a.serveCommand("serve"))
	return root
}

func usageError(cmd *cobra.Command, err error) error {
	return fmt.Errorf("%w: see %s --help", err, cmd.CommandPath())
}
