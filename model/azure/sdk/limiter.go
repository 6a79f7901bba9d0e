package sdk

import (
	"cmp"
	"time"

	"github.com/azscalesim/azscalesim/model/autoscaler/release"
	"github.com/azscalesim/azscalesim/sim"
)

// A limiter is cloudProviderRateLimit: a token bucket that refills evenly, and
// refuses a call rather than wait (client-go's TryAccept).
type limiter struct {
	interval time.Duration // between tokens: sim.Never at a rate of 0
	burst    int64
	tokens   int64
	since    time.Duration // when the next token began to form
	recorded time.Duration // the end of the last span that says that it is empty
}

func newLimiters(c *release.Config, defaults bool, now time.Duration) (reads, writes limiter) {
	readRate, readBurst, writeRate, writeBurst := c.ReadRate, c.ReadBurst, c.WriteRate, c.WriteBurst
	if defaults {
		readRate, readBurst = cmp.Or(readRate, release.One), cmp.Or(readBurst, 5)
		writeRate, writeBurst = cmp.Or(writeRate, readRate), cmp.Or(writeBurst, readBurst)
	}
	return newLimiter(readRate, readBurst, now), newLimiter(writeRate, writeBurst, now)
}

func newLimiter(perSecond release.Decimal, burst int, now time.Duration) limiter {
	l := limiter{interval: sim.Never, burst: int64(burst), tokens: int64(burst), since: now}
	if perSecond > 0 && burst > 0 {
		l.interval = time.Second * time.Duration(release.One) / time.Duration(perSecond)
	}
	return l
}

func (l *limiter) take(now time.Duration) bool {
	gained := (now - l.since) / l.interval
	l.tokens, l.since = l.tokens+int64(gained), l.since+gained*l.interval
	if l.tokens >= l.burst {
		l.tokens, l.since = l.burst, now
	}
	if l.tokens == 0 {
		return false
	}
	l.tokens--
	return true
}

func (l *limiter) nextToken() time.Duration { return min(l.since+l.interval, sim.Never) }
