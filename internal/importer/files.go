package importer

import (
	"archive/zip"
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"

	"github.com/azscalesim/azscalesim/internal/files/textfile"
	"github.com/azscalesim/azscalesim/internal/importer/config"
	"github.com/azscalesim/azscalesim/internal/importer/klog"
)

// The limits on archives.
const (
	maxPacking  = 3 // layers of gzip and zip
	maxMembers  = 1000
	maxZipInRAM = 64 << 20 // one that is no file of its own has to be held whole
	// glance is how much of a text decides whether it is a log.
	glance = 256 << 10
)

// AddFile reads the file at a path.
func (im *Importer) AddFile(name string) error {
	f, err := os.Open(name)
	if err != nil {
		return im.fileError(name, err)
	}
	defer f.Close()
	return im.Add(name, f)
}

// Add reads a file of any kind.
func (im *Importer) Add(name string, file io.Reader) error {
	im.files = append(im.files, name)
	if err := im.unpack(file, 0); err != nil {
		return im.fileError(name, err)
	}
	return nil
}

func (im *Importer) fileError(name string, err error) error {
	var ofPath *fs.PathError
	if errors.As(err, &ofPath) {
		err = ofPath.Err
	}
	return fmt.Errorf("%s: %w", im.scrub(name), err)
}

func (im *Importer) current() config.File { return config.File(len(im.files) - 1) }

func (im *Importer) unpack(file io.Reader, layers int) error {
	in := bufio.NewReader(file)
	magic, _ := in.Peek(4) // an error will come again
	isGzip, isZip := bytes.HasPrefix(magic, []byte{0x1f, 0x8b}), bytes.HasPrefix(magic, []byte("PK\x03\x04"))
	switch {
	case !isGzip && !isZip:
		return im.readText(textfile.AsUTF8(in))
	case layers == maxPacking:
		return fmt.Errorf("its archives within archives are %w of %d", config.ErrLimit, maxPacking)
	case isZip:
		return im.unzip(file, in, layers)
	}
	unzipped, err := gzip.NewReader(in)
	if err != nil {
		return err
	}
	return im.unpack(unzipped, layers+1)
}

func (im *Importer) unzip(file, buffered io.Reader, layers int) error {
	archive, err := openZip(file, buffered)
	if err != nil {
		return err
	}
	if len(archive.File) > maxMembers {
		return fmt.Errorf("its members are %w of %d", config.ErrLimit, maxMembers)
	}
	known := 0
	for i, member := range archive.File {
		if member.FileInfo().IsDir() || strings.HasPrefix(path.Base(member.Name), ".") {
			continue
		}
		content, err := member.Open()
		if err == nil {
			err = im.unpack(content, layers+1)
			content.Close()
		}
		if errors.Is(err, config.ErrLimit) {
			return fmt.Errorf("member %d: %w", i+1, err)
		} else if err != nil {
			im.warn("%s: member %d is left out: %v", im.name(im.current()), i+1, err)
		} else {
			known++
		}
	}
	if known == 0 {
		return errors.New("no member of the archive is a log or configuration of the autoscaler's")
	}
	return nil
}

func openZip(file, buffered io.Reader) (*zip.Reader, error) {
	if f, ok := file.(*os.File); ok {
		if info, err := f.Stat(); err == nil && info.Mode().IsRegular() {
			return zip.NewReader(f, info.Size())
		}
	}
	data, err := io.ReadAll(io.LimitReader(buffered, maxZipInRAM+1))
	if err != nil {
		return nil, err
	}
	if len(data) > maxZipInRAM {
		return nil, fmt.Errorf("a zip archive that is not a file of its own is %w of %d MiB", config.ErrLimit, maxZipInRAM>>20)
	}
	return zip.NewReader(bytes.NewReader(data), int64(len(data)))
}

func (im *Importer) readText(text io.Reader) error {
	in := bufio.NewReaderSize(text, glance)
	head, err := in.Peek(glance)
	switch {
	case len(head) == 0 && !errors.Is(err, io.EOF):
		return err
	case len(bytes.TrimSpace(head)) == 0 && err != nil:
		return errors.New("it is empty")
	}
	var start bytes.Buffer
	if !klog.Is(head) {
		_, err := io.CopyN(&start, in, config.MaxBytes+1)
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		if err = im.setup.Read(im.current(), start.String()); err == nil {
			return nil
		}
		isLarge := start.Len() > config.MaxBytes
		// It may be a log that begins with something else.
		logErr := im.readLog(io.MultiReader(&start, in))
		switch {
		case !errors.Is(logErr, klog.ErrNoLog):
			return logErr
		case errors.Is(err, config.ErrUnknown) || isLarge:
			return fmt.Errorf("%w, and it has %w", err, logErr)
		}
		return err
	}
	// It may be configuration that quotes a log.
	err = im.readLog(io.MultiReader(io.TeeReader(io.LimitReader(in, glance), &start), in))
	if errors.Is(err, klog.ErrNoLog) {
		if start.Len() < glance && im.setup.Read(im.current(), start.String()) == nil {
			return nil
		}
		return fmt.Errorf("it has %w that bears on sizes; is it the autoscaler's, at -v 2 or more?", err)
	}
	return err
}

func (im *Importer) readLog(text io.Reader) error {
	had := len(im.log.Remarks)
	im.log.Flags, im.log.Version = map[string]string{}, ""
	err := im.log.Read(text)
	if err != nil && len(im.log.Remarks) == had {
		return err
	}
	if err != nil {
		im.warn("%s: only its start could be read: %v", im.name(im.current()), errors.Unwrap(im.fileError("", err)))
	}
	im.setup.ReadFlags(im.current(), im.log.Flags, im.log.Version)
	im.hasLog = true
	return nil
}
