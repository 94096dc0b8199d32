//go:build !linux

package files

import "errors"

func newUnnamedDraft(directory, []byte) (draft, error) { return nil, errors.ErrUnsupported }
