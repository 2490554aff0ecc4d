//go:build !linux

package output

import (
	"errors"
	"os"
)

// Only Linux has files with no name.

func createUnnamed(string) (*os.File, error) { return nil, errors.ErrUnsupported }

func link(*os.File, string) error { return errors.ErrUnsupported }
