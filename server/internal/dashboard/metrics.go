package dashboard

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
	"github.com/furrow/furrow/server/internal/crawl"
	"github.com/furrow/furrow/server/internal/plugin/pluginhost"
	"github.com/furrow/furrow/server/internal/store"
)

// Metrics serves the figures of a database and its plugins to Prometheus. They are read when they are asked for.
func Metrics(db *store.Store, crawls *crawl.Manager) http.Handler {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector())
	registry.MustRegister(collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	registry.MustRegister(collector{db, crawls})
	return promhttp.HandlerFor(registry, promhttp.HandlerOpts{})
}

type collector struct {
	db     *store.Store
	crawls *crawl.Manager
}

// Describe sends nothing, since the metrics come and go with the crawls.
func (collector) Describe(chan<- *prometheus.Desc) {}

func (c collector) Collect(out chan<- prometheus.Metric) {
	if err := c.read(func(name, help string, value int64, labels prometheus.Labels) {
		kind := prometheus.GaugeValue
		if strings.HasSuffix(name, "_total") {
			kind = prometheus.CounterValue
		}
		description := prometheus.NewDesc("furrow_"+name, help, nil, labels)
		out <- prometheus.MustNewConstMetric(description, kind, float64(value))
	}); err != nil {
		out <- prometheus.NewInvalidMetric(prometheus.NewInvalidDesc(err), err)
	}
}

type emitter func(name, help string, value int64, labels prometheus.Labels)

func (c collector) read(emit emitter) error {
	for _, kind := range pluginhost.Kinds() {
		emit("plugin_restarts_total", "Plugins that were started again after a crash or a hang.",
			c.crawls.Plugins.Restarts(kind), prometheus.Labels{"kind": pluginhost.KindName(kind)})
	}
	consumers, err := c.db.Consumers("", -1)
	for _, consumer := range consumers {
		labels, fault := prometheus.Labels{"consumer": consumer.GetName()}, consumer.GetFault()
		emit("consumer_lag", "Events of the stream that a named consumer has not acknowledged.",
			consumer.GetLag(), labels)
		emit("consumer_retrying", "1 while an output fails and tries again.",
			oneIf(fault != nil && !fault.GetStopped()), labels)
		emit("consumer_stopped", "1 if a fault has stopped an output.", oneIf(fault.GetStopped()), labels)
	}
	crawls, readErr := c.db.Crawls(0, -1)
	for _, record := range crawls {
		err = cmp.Or(err, c.readCrawl(record, emit))
	}
	return cmp.Or(err, readErr)
}

func oneIf(holds bool) int64 {
	if holds {
		return 1
	}
	return 0
}

func (c collector) readCrawl(record *store.Crawl, emit emitter) error {
	status, err := c.crawls.Status(record)
	if err != nil {
		return err
	}
	word := func(value fmt.Stringer, prefix string) string {
		return strings.ToLower(strings.TrimPrefix(value.String(), prefix))
	}
	emit("crawl_state", "1 for the state that a crawl is in.", 1,
		prometheus.Labels{"crawl": record.Name, "state": word(status.State, "CRAWL_STATE_")})
	ofCrawl := prometheus.Labels{"crawl": record.Name}
	emit("crawl_retrying", "1 while a fault keeps a watch from running.", oneIf(!status.RetryAt.IsZero()), ofCrawl)
	emit("requests_total", "Requests of any kind but robots.txt.", record.Requests, ofCrawl)
	tallies, err := c.db.Tallies(record.ID)
	for _, tally := range tallies {
		emit("outcomes", "URLs by what has become of them.", tally.GetCount(),
			prometheus.Labels{"crawl": record.Name, "reason": word(tally.GetReason(), "REASON_")})
	}
	for _, health := range []furrowv1.SourceHealth{
		furrowv1.SourceHealth_SOURCE_HEALTH_FAILING,
		furrowv1.SourceHealth_SOURCE_HEALTH_SILENT,
		furrowv1.SourceHealth_SOURCE_HEALTH_SHRUNK,
	} {
		count, readErr := c.db.CountFlagged(record.ID, health)
		emit("stale_sources", "Watched sources that are not healthy.", count,
			prometheus.Labels{"crawl": record.Name, "health": word(health, "SOURCE_HEALTH_")})
		err = cmp.Or(err, readErr)
	}
	return err
}
