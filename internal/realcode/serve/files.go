package serve

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/azscalesim/azscalesim/internal/files/safefile"
	"github.com/azscalesim/azscalesim/internal/realcode/cloudconfig"
)

// The files that a client needs.
const (
	AuthorityFile   = "ca.pem"
	ConfigFile      = "azure.json"
	EnvironmentFile = "environment.json"
	KubeconfigFile  = "kubeconfig"
)

// WriteFiles writes them into dir. It replaces those of an earlier server, and
// refuses any other: an azure.json or a kubeconfig may hold a cluster's real credentials.
func (s *Server) WriteFiles(dir string) error {
	files := []struct {
		name string
		data []byte
	}{
		{AuthorityFile, append([]byte(cloudconfig.Mark+"\n"), s.authority...)},
		{ConfigFile, cloudconfig.Provider(s.world.Settings.Config, s.secret)},
		{EnvironmentFile, cloudconfig.Environment(s.URL)},
		{KubeconfigFile, s.kubeconfig()},
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	for _, f := range files {
		if err := checkOurs(filepath.Join(dir, f.name)); err != nil {
			return err
		}
	}
	for _, f := range files {
		path := filepath.Join(dir, f.name)
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if err := safefile.Create(path, 0o600, safefile.Bytes(f.data)); err != nil {
			return err
		}
	}
	return nil
}

func (s *Server) kubeconfig() []byte {
	return fmt.Appendf(nil, `# %s
apiVersion: v1
kind: Config
current-context: sim
contexts:
  - {name: sim, context: {cluster: sim, user: sim}}
clusters:
  - {name: sim, cluster: {server: %q, certificate-authority-data: %q}}
users:
  - {name: sim, user: {token: %q}}
`, cloudconfig.Mark, s.URL, base64.StdEncoding.EncodeToString(s.authority), s.token)
}

func checkOurs(path string) error {
	info, err := os.Lstat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	if info.Mode().IsRegular() && info.Size() < 1<<16 {
		if old, err := os.ReadFile(path); err != nil || bytes.Contains(old, []byte(cloudconfig.Mark)) {
			return err
		}
	}
	return fmt.Errorf("%s exists, and simrun serve did not write it; choose another folder", path)
}
