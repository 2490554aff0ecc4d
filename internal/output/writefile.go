// Package output opens every file that the program writes, so that no work is lost.
//
// [Check] refuses, before any work, outputs that are inputs, that are each other, or that another run holds.
// [WriteFile] writes a result that is of use only when whole, and [Open] opens one that grows in place.
package output

import (
	"bufio"
	"cmp"
	"context"
	"io"
	"os"
)

// WriteFile replaces the file at path by what write produces, or leaves it as it was if anything fails
// or another run holds it. It keeps the file's mode and follows symbolic links. A stream is written
// directly. The writer is buffered. An error of write is returned as it is.
func WriteFile(path string, write func(io.Writer) error) error {
	return WriteFileWithin(context.Background(), path, write)
}

// WriteFileWithin is [WriteFile], but fails if ctx ends. It then removes its draft at
// once, so that the program may exit without waiting for write to notice.
func WriteFileWithin(ctx context.Context, path string, write func(io.Writer) error) error {
	if !IsStream(path) {
		return replace(ctx, path, newDraft, write)
	}
	stream, err := OpenStream(path)
	if err != nil {
		return err
	}
	err = fill(stream, path, write)
	return cmp.Or(err, cannotWrite(path, stream.Close()))
}

func replace(ctx context.Context, path string, create func(string) (*draft, error), write func(io.Writer) error) error {
	target := Target(path)
	lock, err := Hold(target)
	if err != nil {
		return cannotWrite(path, err)
	}
	defer lock.Release()
	d, err := create(target)
	if err != nil {
		return cannotWrite(path, err)
	}
	defer d.discard()
	defer context.AfterFunc(ctx, d.discard)()
	CopyMode(d.File, target)
	err = fill(d.File, path, write)
	if err == nil {
		err = cannotWrite(path, d.Sync())
	}
	if err != nil || ctx.Err() != nil {
		return cmp.Or(ctx.Err(), err)
	}
	return cannotWrite(path, d.commit(lock != nil))
}

// CopyMode gives a file the permissions of the one that it will replace, if that exists.
func CopyMode(file *os.File, old string) {
	if info, err := os.Stat(old); err == nil {
		_ = file.Chmod(info.Mode().Perm()) // not every file system has modes
	}
}

// fill writes a file through a buffer.
func fill(file *os.File, path string, write func(io.Writer) error) error {
	buffer := bufio.NewWriterSize(file, 1<<16)
	err := write(buffer)
	return cmp.Or(cannotWrite(path, buffer.Flush()), err)
}

// WriteMember writes one of the many files of a folder that the caller holds. Like [WriteFile] it never
// leaves half a file, but it does not wait for the disk.
func WriteMember(path string, text []byte) error {
	d, err := newDraft(path)
	if err != nil {
		return cannotWrite(path, err)
	}
	defer d.discard()
	if _, err := d.Write(text); err != nil {
		return cannotWrite(path, err)
	}
	return cannotWrite(path, d.commit(false))
}
