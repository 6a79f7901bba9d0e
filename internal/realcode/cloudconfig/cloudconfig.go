// Package cloudconfig writes the files that point a real autoscaler at our Azure.
//
// Of a scenario they take only settings that the model knows, all of them numbers
// or switches. So no scenario can make them name another host or another credential.
package cloudconfig

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"time"

	"github.com/azscalesim/azscalesim/model/api/azureapi"
	"github.com/azscalesim/azscalesim/model/autoscaler/release"
	"github.com/azscalesim/azscalesim/scenarios"
)

// EnvironmentVariable names the environment file to both generations of the SDK.
const EnvironmentVariable = "AZURE_ENVIRONMENT_FILEPATH"

// Mark is in each file, and tells it from one that holds real credentials.
const Mark = "Written by azscalesim for a simulated Azure."

// cloudName is the only one for which the environment file is read.
const cloudName = "AzureStackCloud"

// Provider returns the file for --cloud-config. With a subscription ID and a
// client secret in it, the provider asks no instance metadata service for either.
func Provider(config release.Config, secret string) []byte {
	file := map[string]any{
		"cloud": cloudName, "disableAzureStackCloud": true, "vmType": "vmss",
		"tenantId": azureapi.Tenant, "aadClientId": "sim", "aadClientSecret": secret,
		"subscriptionId": azureapi.Subscription, "resourceGroup": azureapi.ResourceGroup, "location": azureapi.Location,
	}
	settings := reflect.ValueOf(config)
	for _, field := range reflect.VisibleFields(settings.Type()) {
		key, value := field.Tag.Get("key"), settings.FieldByIndex(field.Index)
		if key == "" || value.IsZero() {
			continue
		}
		switch v := value.Interface().(type) {
		case time.Duration:
			file[key] = int64(v / time.Second)
		case release.Decimal:
			file[key] = float64(v) / float64(release.One)
		case bool, int:
			file[key] = v
		}
	}
	return encode(file)
}

// Environment returns the file that gives every endpoint the server's URL.
func Environment(url string) []byte {
	url += "/"
	return encode(map[string]any{
		"name": cloudName, "resourceManagerEndpoint": url, "activeDirectoryEndpoint": url,
		"serviceManagementEndpoint": url, "tokenAudience": url,
	})
}

// NodeGroups returns the values of --nodes.
func NodeGroups(pools []scenarios.Pool) []string {
	specs := make([]string, len(pools))
	for i, p := range pools {
		specs[i] = fmt.Sprintf("%d:%d:%s", p.Min, p.Max, p.Name)
	}
	return specs
}

// Check says why a real client cannot take the scenario's pools for scale sets.
func Check(s *scenarios.Scenario) error {
	if s.Autoscaler.Provider != scenarios.VMSS {
		return fmt.Errorf("autoscaler.provider is %s, but only scale sets are offered to a real client",
			s.Autoscaler.Provider)
	}
	seen := map[string]string{}
	for _, p := range s.Pools {
		if !azureapi.IsScaleSetName(p.Name) {
			return fmt.Errorf("pool %q cannot be a scale set: a name has up to 64 letters, digits, dots, dashes and underscores", p.Name)
		}
		if other, ok := seen[strings.ToLower(p.Name)]; ok {
			return fmt.Errorf("pools %q and %q are one scale set to Azure, which ignores case", other, p.Name)
		}
		seen[strings.ToLower(p.Name)] = p.Name
	}
	return nil
}

func encode(file map[string]any) []byte {
	file["comment"] = Mark
	data, err := json.MarshalIndent(file, "", "  ")
	if err != nil {
		panic(err) // strings, numbers and switches
	}
	return append(data, '\n')
}
