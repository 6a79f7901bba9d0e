package provider

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/arm"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/cloud"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/tracing"
	"github.com/Azure/azure-sdk-for-go/sdk/azidentity"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/compute/armcompute/v6"

	"github.com/azscalesim/azscalesim/simtest"
)

func startFlawed(env simtest.Env) (simtest.Provider, error) { return start(env, false) }
func startMended(env simtest.Env) (simtest.Provider, error) { return start(env, true) }

// start builds the provider, as the autoscaler does each time that it starts.
func start(env simtest.Env, mended bool) (*provider, error) {
	var config struct{ SubscriptionID, ResourceGroup, TenantID, AADClientID, AADClientSecret string }
	if err := json.Unmarshal(env.Config, &config); err != nil {
		return nil, err
	}
	options := clientOptions(env)
	credential, err := azidentity.NewClientSecretCredential(config.TenantID, config.AADClientID, config.AADClientSecret,
		&azidentity.ClientSecretCredentialOptions{ClientOptions: options})
	if err != nil {
		return nil, err
	}
	clients, err := armcompute.NewClientFactory(config.SubscriptionID, credential, &arm.ClientOptions{ClientOptions: options})
	if err != nil {
		return nil, err
	}
	p := &provider{
		sets: clients.NewVirtualMachineScaleSetsClient(), vms: clients.NewVirtualMachineScaleSetVMsClient(),
		resourceGroup: config.ResourceGroup, mended: mended, groups: map[string]*group{},
	}
	for _, spec := range env.NodeGroups {
		g, name := &group{curSize: -1}, ""
		if _, err := fmt.Sscanf(spec, "%d:%d:%s", &g.min, &g.max, &name); err != nil {
			return nil, err
		}
		p.groups[name] = g
	}
	return p, p.Refresh()
}

// clientOptions sets the three seams: the endpoint, the transport and the tracer.
func clientOptions(env simtest.Env) azcore.ClientOptions {
	startSpan := func(ctx context.Context, name string, _ *tracing.SpanOptions) (context.Context, tracing.Span) {
		ctx, end := env.Span(ctx, name)
		return ctx, tracing.NewSpan(tracing.SpanImpl{End: end})
	}
	return azcore.ClientOptions{
		Cloud: cloud.Configuration{
			ActiveDirectoryAuthorityHost: env.URL,
			Services: map[cloud.ServiceName]cloud.ServiceConfiguration{
				cloud.ResourceManager: {Endpoint: env.URL, Audience: env.URL},
			},
		},
		Transport:       &http.Client{Transport: env.Transport, Timeout: time.Minute},
		TracingProvider: tracing.NewProvider(func(_, _ string) tracing.Tracer { return tracing.NewTracer(startSpan, nil) }, nil),
	}
}
