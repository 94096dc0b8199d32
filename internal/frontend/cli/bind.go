package cli

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lacuna-mcp/lacuna/internal/encoding/schema"
)

// A binding fills a request from flags and arguments, as its tags say.
type binding struct {
	request  reflect.Value
	flags    []*value
	args     []*value
	eachFile bool
}

func bind(cmd *cobra.Command, in reflect.Type, eachFile bool) *binding {
	b := &binding{request: reflect.New(in).Elem(), eachFile: eachFile}
	for _, f := range schema.Fields(in) {
		if name, ok := f.Tag.Lookup("arg"); ok {
			v := b.value(f, strings.Trim(name, "[]."))
			v.required = !strings.HasPrefix(name, "[")
			b.args = append(b.args, v)
		} else if tag, ok := f.Tag.Lookup("flag"); ok {
			b.addFlag(cmd, f, strings.Split(tag, ","))
		}
	}
	if len(b.args) == 0 {
		cmd.ValidArgsFunction = cobra.NoFileCompletions
	} else if enum := b.args[0].schema.Leaf().Enum; enum != nil {
		cmd.ValidArgs, cmd.Args = enum, cobra.ArbitraryArgs
	}
	return b
}

func (b *binding) value(f schema.Field, name string) *value {
	return &value{name: name, target: b.request.FieldByIndex(f.Index), schema: f.Schema()}
}

func (b *binding) addFlag(cmd *cobra.Command, f schema.Field, tag []string) {
	name, options := tag[0], tag[1:]
	v := b.value(f, "--"+name)
	v.comma, v.required = slices.Contains(options, "comma"), slices.Contains(options, "required")
	b.flags = append(b.flags, v)
	var short string
	if len(options) > 0 && len(options[0]) == 1 {
		short = options[0]
	}
	flag := cmd.Flags().VarPF(v, name, short, v.help())
	if v.schema.Type == "boolean" {
		flag.NoOptDefVal = "true"
	}
	if enum := v.schema.Leaf().Enum; enum != nil && v.schema.Values == nil {
		// This fails only for a flag that is missing or has completions already.
		_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(enum, cobra.ShellCompDirectiveNoFileComp))
	}
}

// synopsis returns the arguments as a usage line shows them.
func (b *binding) synopsis() string {
	var words []string
	for _, v := range b.args {
		word := v.name
		if b.eachFile || v.schema.Items != nil {
			word += "..."
		}
		if !v.required {
			word = "[" + word + "]"
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

// requests returns the checked request, or with eachFile one for each argument.
func (b *binding) requests(args []string) ([]request, error) {
	for _, v := range b.flags {
		if err := v.check(); err != nil {
			return nil, err
		}
	}
	if err := schema.ExpandKinds(b.request); err != nil {
		return nil, err
	}
	if !b.eachFile || len(args) == 0 {
		err := b.setArguments(args)
		return []request{{in: b.request.Interface()}}, err
	}
	requests := make([]request, len(args))
	for i, file := range args {
		if err := b.setArguments([]string{file}); err != nil {
			return nil, err
		}
		requests[i] = request{b.request.Interface(), file}
	}
	return requests, nil
}

func (b *binding) setArguments(args []string) error {
	for _, v := range b.args {
		n := min(1, len(args))
		if v.schema.Items != nil {
			n = len(args)
		}
		given := args[:n]
		if args = args[n:]; n == 0 && !v.required {
			given = []string{"-"}
		}
		for _, text := range given {
			if err := v.Set(text); err != nil {
				return fmt.Errorf("%s: %w", v.name, err)
			}
		}
		if err := v.check(); err != nil {
			return err
		}
	}
	if len(args) > 0 {
		return errors.New("too many arguments")
	}
	return nil
}
