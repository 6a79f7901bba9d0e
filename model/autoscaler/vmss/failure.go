package vmss

import (
	"errors"
	"net/http"
	"strings"

	"github.com/azscalesim/azscalesim/model/api/azureapi"
	"github.com/azscalesim/azscalesim/model/api/cloudprovider"
)

// failureOf returns what Azure or its client said, which is nothing for an error
// of the provider's own.
func failureOf(err error) azureapi.Failure {
	if f := (*azureapi.Failure)(nil); errors.As(err, &f) {
		return *f
	}
	return azureapi.Failure{}
}

// worthRetrying follows IsErrorRetriable of cloud-provider-azure, and the
// provider's own isErrorRetriable that took its place.
func (p *provider) worthRetrying(err error) bool {
	if errors.Is(err, cloudprovider.ErrNoScaleSet) {
		return false
	}
	status := failureOf(err).Status
	if p.does.StartRetriesNeedStatus {
		return status == http.StatusTooManyRequests || status/100 == 5
	}
	switch status {
	case 0, http.StatusRequestTimeout, http.StatusInternalServerError,
		http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		return true
	}
	return false
}

// notFound follows GetVMSSFailedError.
func (p *provider) notFound(err error) bool {
	switch {
	case errors.Is(err, cloudprovider.ErrNoScaleSet):
		return true
	case p.does.NotFoundNeedsCode:
		return failureOf(err).Code == azureapi.CodeResourceNotFound
	default:
		return failureOf(err).Status == http.StatusNotFound
	}
}

// throttled follows isAzureRequestsThrottled.
func (p *provider) throttled(f azureapi.Failure) bool {
	refusedByClient := f.Status == 0 && f.RetryAfter > 0
	return f.Status == http.StatusTooManyRequests || (p.does.RefusalIsThrottling && refusedByClient)
}

// forceNotAllowed follows isOperationNotAllowed.
func (p *provider) forceNotAllowed(f azureapi.Failure) bool {
	final := p.does.QuotaRefusalIsFinal && mentions(f, "quota increase")
	return f.Code == azureapi.CodeNotAllowed && !final
}

// preempted reports whether a failed delete is to be sent again (isOperationPreempted).
func (p *provider) preempted(err error) bool {
	byCode := p.does.ResendsOnPreemptedCode && failureOf(err).Code == azureapi.CodePreempted
	byMessage := p.does.ResendsOnPreemptedMessage && mentions(failureOf(err), azureapi.MessagePreempted)
	return byCode || byMessage
}

func staleETag(err error) bool { return failureOf(err).Status == http.StatusPreconditionFailed }

func mentions(f azureapi.Failure, text string) bool {
	return strings.Contains(strings.ToLower(f.Message), strings.ToLower(text))
}
