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
	"path/filepath"
	"slices"
	"strings"

	"github.com/azscalesim/azscalesim/internal/files/textfile"
	"github.com/azscalesim/azscalesim/internal/importer/config"
	"github.com/azscalesim/azscalesim/internal/importer/klog"
	"github.com/azscalesim/azscalesim/internal/importer/terraform"
	"github.com/azscalesim/azscalesim/internal/text/prose"
	"github.com/azscalesim/azscalesim/internal/text/term"
)

// The limits on archives.
const (
	maxPacking  = 3 // layers of gzip and zip
	maxMembers  = 1000
	maxZipInRAM = 64 << 20 // one that is no file of its own has to be held whole
	// glance is how much of a text decides its format.
	glance = 256 << 10
)

// AddFile reads the file or the folder at a path.
func (im *Importer) AddFile(name string) error {
	f, err := os.Open(name)
	if err != nil {
		return im.fileError(name, err)
	}
	defer f.Close()
	if info, err := f.Stat(); err == nil && info.IsDir() {
		im.folders = append(im.folders, name)
		return im.addFolder(name)
	}
	return im.Add(name, f)
}

// Add reads a file of any kind.
func (im *Importer) Add(name string, file io.Reader) error {
	im.setup.NewFile(name)
	if err := im.unpack(name, file, 0); err != nil {
		return im.fileError(name, err)
	}
	return nil
}

// addFolder reads the configuration of Terraform's that a folder is, or else the files in it that are known.
func (im *Importer) addFolder(dir string) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return im.fileError(dir, err)
	}
	var names []string
	for _, e := range entries {
		// An empty one may be where the shell will put our output.
		info, err := e.Info()
		if err == nil && !e.IsDir() && info.Size() > 0 && !strings.HasPrefix(e.Name(), ".") &&
			filepath.Ext(e.Name()) != ".md" {
			names = append(names, filepath.Join(dir, e.Name()))
		}
	}
	if slices.ContainsFunc(names, func(name string) bool { return filepath.Ext(name) == ".tf" }) {
		names = slices.DeleteFunc(names, func(name string) bool {
			return !config.IsTerraform(name) || isNamedInput(name)
		})
	}
	if len(names) > maxMembers {
		return im.fileError(dir, fmt.Errorf("its files are %w of %d", config.ErrLimit, maxMembers))
	}
	known := 0
	for _, name := range names {
		switch err := im.AddFile(name); {
		case errors.Is(err, config.ErrUnknown):
			im.warn("%s is left out: it is of no kind that import reads", im.scrub(name))
		case err != nil:
			return err
		default:
			known++
		}
	}
	if known == 0 {
		return im.fileError(dir, errors.New("no file in the folder is a log or configuration of the autoscaler's"))
	}
	return nil
}

// isNamedInput reports whether Terraform would load a file of variables only if it were asked to.
func isNamedInput(name string) bool {
	return strings.Contains(filepath.Base(name), ".tfvars") && config.IsTerraform(name) &&
		terraform.LoadOrder(name) == terraform.Named
}

// addNamedInput takes a folder's only such file for its values, unless the user has given one.
func (im *Importer) addNamedInput(dir string) error {
	entries, _ := os.ReadDir(dir) // it has been read before
	var names []string
	for _, e := range entries {
		if isNamedInput(e.Name()) && !strings.HasPrefix(e.Name(), ".") {
			names = append(names, filepath.Join(dir, e.Name()))
		}
	}
	switch {
	case len(names) == 0 || slices.ContainsFunc(im.setup.Files, isNamedInput):
		return nil
	case len(names) > 1:
		const format = "it has values for several environments, in %s. Give the one to use after the folder"
		return im.fileError(dir, fmt.Errorf(format, im.scrub(prose.List(names, 10))))
	}
	im.say("Terraform's variables have the values of %s.", im.scrub(names[0]))
	return im.AddFile(names[0])
}

// finishFiles settles what the files say together. It returns all that keeps them from being one cluster.
func (im *Importer) finishFiles() error {
	for _, dir := range im.folders {
		if err := im.addNamedInput(dir); err != nil {
			return err
		}
	}
	if err := im.setup.Finish(im.Cluster); err != nil {
		return im.scrubbed(err)
	}
	for _, w := range im.setup.Warnings {
		im.caveat("%s: %s", filepath.Base(im.name(w.File)), w.Text)
	}
	if len(im.setup.Demand) > 0 && len(im.log.Remarks) > 0 {
		im.caveat("the demand curve is left out: the scenario has the demand that the log shows")
	}
	var problems []error
	needsValues := false
	for _, p := range im.setup.Problems {
		place := im.name(p.File)
		if p.Line > 0 {
			place += fmt.Sprintf(": line %d", p.Line)
		}
		problems = append(problems, errors.New(place+": "+im.scrub(p.Text)))
		needsValues = needsValues ||
			config.IsTerraform(im.setup.Files[p.File]) && strings.Contains(p.Text, "cannot be worked out")
	}
	if needsValues {
		problems = append(problems, errors.New("give the whole folder and its .tfvars file, or "+terraform.GiveThePlan))
	}
	return errors.Join(problems...)
}

// scrubbed is an error whose text has been through [Importer.scrub].
type scrubbed struct {
	error
	text string
}

func (s scrubbed) Error() string { return s.text }

func (s scrubbed) Unwrap() error { return s.error }

func (im *Importer) scrubbed(err error) error {
	lines := strings.Split(err.Error(), "\n")
	for i := range lines {
		lines[i] = im.scrub(lines[i])
	}
	return scrubbed{err, strings.Join(lines, "\n")}
}

func (im *Importer) fileError(name string, err error) error {
	return im.scrubbed(fmt.Errorf("%s: %w", term.Line(name), withoutPath(err)))
}

func withoutPath(err error) error {
	var ofPath *fs.PathError
	if errors.As(err, &ofPath) {
		return ofPath.Err
	}
	return err
}

func (im *Importer) current() config.File { return config.File(len(im.setup.Files) - 1) }

func (im *Importer) unpack(name string, file io.Reader, layers int) error {
	in := bufio.NewReader(file)
	magic, _ := in.Peek(4) // an error will come again
	isGzip, isZip := bytes.HasPrefix(magic, []byte{0x1f, 0x8b}), bytes.HasPrefix(magic, []byte("PK\x03\x04"))
	switch {
	case !isGzip && !isZip:
		return im.readText(name, textfile.AsUTF8(in))
	case layers == maxPacking:
		return fmt.Errorf("its archives within archives are %w of %d", config.ErrLimit, maxPacking)
	case isZip:
		return im.unzip(file, in, layers)
	}
	unzipped, err := gzip.NewReader(in)
	if err != nil {
		return err
	}
	return im.unpack(strings.TrimSuffix(name, ".gz"), unzipped, layers+1)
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
			err = im.unpack(member.Name, content, layers+1)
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
		return nil, fmt.Errorf("a zip archive that is not a file of its own is %w of %d MiB", config.ErrLimit,
			maxZipInRAM>>20)
	}
	return zip.NewReader(bytes.NewReader(data), int64(len(data)))
}

func (im *Importer) readText(name string, text io.Reader) error {
	in := bufio.NewReaderSize(text, glance)
	head, err := in.Peek(glance)
	switch {
	case len(head) == 0 && !errors.Is(err, io.EOF):
		return err
	case len(bytes.TrimSpace(head)) == 0 && err != nil && !config.IsTerraform(name):
		return errors.New("it is empty")
	}
	var format config.Format
	if im.Format != nil {
		format = im.Format(im.setup.Files[im.current()])
	}
	looksLikeLog := klog.Is(head)
	if format == "" {
		format = config.FormatOf(name, string(head), looksLikeLog)
	}
	switch {
	case format == config.Log:
		switch err := im.readLog(in); {
		case !errors.Is(err, klog.ErrNoLog):
			return err
		case looksLikeLog:
			return fmt.Errorf("it has %w that bears on sizes; is it the autoscaler's, at -v 2 or more?", err)
		default:
			return fmt.Errorf("%w, and %w", config.ErrUnknown, err)
		}
	case format == config.Listing && len(head) == glance:
		if _, err := in.Discard(max(0, bytes.IndexByte(head, '{'))); err != nil {
			return err
		}
		return im.setup.ReadListing(im.current(), in)
	}
	data, err := io.ReadAll(io.LimitReader(in, config.MaxBytes+1))
	if err != nil {
		return err
	}
	return im.setup.Read(im.current(), format, string(data))
}

func (im *Importer) readLog(text io.Reader) error {
	had := len(im.log.Remarks)
	im.log.Flags, im.log.Version = map[string]string{}, ""
	im.log.Progress = im.Read
	err := im.log.Read(text)
	if err != nil && len(im.log.Remarks) == had {
		return err
	}
	if err != nil {
		im.warn("%s: only its start could be read: %v", im.name(im.current()), withoutPath(err))
	}
	im.setup.ReadFlags(im.current(), im.log.Flags, im.log.Version)
	im.hasLog = true
	return nil
}
