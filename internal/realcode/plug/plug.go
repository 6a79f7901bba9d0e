// Package plug runs someone else's provider or whole autoscaler, with its real
// clients, in place of our model of one.
//
// The run takes place in a [testing/synctest] bubble, whose clock the engine
// follows. A whole autoscaler (whole.go) runs freely, so its runs need not repeat.
// A provider's goroutines reach the models only by asking for a turn,
// which the engine gives when all of them are blocked, so a run repeats.
//
// A provider keeps mutexes locked while it waits for Azure, and a goroutine that
// waits for a mutex stops the bubble's clock for good. So provider code never
// overlaps with itself here: calls are made one at a time, and a watcher, the
// goroutine that polls an operation, is held at its end until the provider is idle.
package plug

import (
	"context"
	"iter"
	"net/http"

	"github.com/azscalesim/azscalesim/model/api/cloudprovider"
)

// Start builds the provider anew, at each start of the autoscaler.
type Start func(Env) (Provider, error)

// Env is what the provider is built from. simtest.Env documents the fields.
type Env struct {
	Config     []byte
	NodeGroups []string
	URL        string
	Transport  http.RoundTripper
	Span       func(ctx context.Context, name string) (context.Context, func())
}

// Provider is the user's code, with pools and instances numbered as in the
// models. simtest.Provider documents the methods.
type Provider interface {
	Refresh() error
	TargetSize(pool int) (int, error)
	IncreaseSize(pool, delta int) error
	DecreaseTargetSize(pool, delta int) error
	DeleteNodes(pool int, d cloudprovider.Deletion) error
	Nodes(pool int) (iter.Seq[cloudprovider.Instance], error)
	Owns(pool int, id int32) bool
	HasInstance(pool int, id int32) cloudprovider.Presence
	CurSize(pool int) int
}
