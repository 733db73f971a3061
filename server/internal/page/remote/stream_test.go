package remote

import (
	"fmt"
	"net"
	"strings"
	"testing"

	"github.com/nats-io/nats.go/jetstream"
)

func (c *coordinator) warns(part string) func() bool {
	return func() bool {
		return strings.Contains(fmt.Sprint(c.Problems("crawl")), part)
	}
}

// runsAJob checks that a job's ticket gets through the work queue.
func (c *coordinator) runsAJob() {
	c.t.Helper()
	w := c.manualWorker("worker")
	wait := c.offer(c.t.Context())
	var lease string
	eventually(c.t, "a ticket comes", func() bool {
		tickets, err := w.link.js.Consumer(c.t.Context(), w.link.name, w.queue)
		if err != nil {
			return false
		}
		ticket, err := tickets.Next(jetstream.FetchMaxWait(heartbeatEvery))
		if err == nil {
			_ = ticket.Ack()
			lease = w.claim(string(ticket.Data()))
		}
		return lease != ""
	})
	w.finish(lease, "done")
	wantDetail(c.t, wait(), "done")
}

func withAccount(t *testing.T, limits string) Config {
	server := startServer(t, "accounts {A {jetstream {"+limits+"}, users: [{user: a, password: b}]}}")
	return Config{Name: "test", URL: "nats://a:b@" + server.address}
}

func TestAccountsWithLimitsWork(t *testing.T) {
	for _, limits := range []string{"max_bytes_required: true, max_mem: 4M, max_file: 4M", "max_mem: 0, max_file: 4M"} {
		t.Run(limits, func(t *testing.T) {
			t.Parallel()
			coordinatorOn(t, withAccount(t, limits), "1").runsAJob()
		})
	}
}

func TestARefusalGivesNATSsOwnCause(t *testing.T) {
	_, err := NewDispatcher(t.Context(), withAccount(t, "max_mem: 1K, max_file: 1K"), quiet())
	if err == nil || !strings.Contains(err.Error(), "insufficient storage") ||
		strings.Contains(err.Error(), "--jetstream") {
		t.Errorf("got %v", err)
	}
}

func TestADeletedWorkQueueIsMadeAgain(t *testing.T) {
	c := startCoordinator(t, "1")
	check(t, c.link.js.DeleteStream(t.Context(), c.link.name))
	c.runsAJob()
}

// startCluster returns three nodes by their names, once they have a leader.
func startCluster(t *testing.T) (map[string]natsServer, Config) {
	t.Parallel()
	var routes, urls []string
	for range 3 {
		free, err := net.Listen("tcp", "127.0.0.1:0")
		check(t, err)
		routes = append(routes, free.Addr().String())
		check(t, free.Close())
	}
	nodes := map[string]natsServer{}
	for i, route := range routes {
		name := fmt.Sprint("node", i)
		nodes[name] = startServer(t, fmt.Sprintf(
			"server_name: %s\ncluster {name: c, listen: %s, routes: [\"nats://%s\"]}",
			name, route, strings.Join(routes, `", "nats://`)))
		urls = append(urls, "nats://"+nodes[name].address)
	}
	config := Config{Name: "test", URL: strings.Join(urls, ",")}
	l, err := connect(config, quiet())
	check(t, err)
	defer l.Close()
	probe := jetstream.StreamConfig{Name: "probe", Replicas: len(nodes)}
	eventually(t, "the cluster is whole", func() bool {
		_, err := l.js.CreateStream(t.Context(), probe)
		return err == nil
	})
	return nodes, config
}

func (c *coordinator) placement() *jetstream.ClusterInfo {
	stream, err := c.link.js.Stream(c.t.Context(), c.link.name)
	check(c.t, err)
	return stream.CachedInfo().Cluster
}

func TestTheWorkQueueOutlivesItsNode(t *testing.T) {
	nodes, config := startCluster(t)
	c := coordinatorOn(t, config, "1")
	placement := c.placement()
	if len(placement.Replicas) != 2 {
		t.Errorf("it has %d copies beside the leader's", len(placement.Replicas))
	}
	nodes[placement.Leader].kill()
	eventually(t, "the coordinator is connected", func() bool { return c.link.Flush() == nil })
	c.runsAJob()
}

func TestAWorkQueueWithoutReplicasIsMadeAgainOnAnotherNode(t *testing.T) {
	nodes, config := startCluster(t)
	l, err := connect(config, quiet())
	check(t, err)
	defer l.Close()
	_, err = l.js.CreateStream(t.Context(), l.streamConfigs()[2])
	check(t, err)
	c := coordinatorOn(t, config, "1")
	nodes[c.placement().Leader].kill()
	eventually(t, "the coordinator is connected", func() bool { return c.link.Flush() == nil })
	c.runsAJob()
}

func TestACrawlIsWarnedOfWhatIsWrongWithNATS(t *testing.T) {
	nodes, config := startCluster(t)
	c := coordinatorOn(t, config, "1")
	last := c.link.ConnectedServerName()
	for name, node := range nodes {
		if name != last {
			node.kill()
		}
	}
	c.offer(t.Context())
	eventually(t, "the lost nodes are reported", c.warns("may have lost most of its nodes"))
	nodes[last].kill()
	eventually(t, "the lost connection is reported", c.warns("NATS is out of reach"))
}
