package e2e

import (
	"fmt"
	"syscall"
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

func TestMissedBriefingIsMadeUpForOnceFromAnOutputsFile(t *testing.T) {
	d, r := startDaemon(t, serve(t, newsSite(2))), startReceiver(t, nil)
	consumer, err := d.RegisterConsumer(limited(t), &furrowv1.RegisterConsumerRequest{Name: "out"})
	check(t, err)
	_, err = d.Acknowledge(limited(t), &furrowv1.AcknowledgeRequest{
		Consumer: "out", Cursor: consumer.GetConsumer().GetCursor(), BriefedAt: timestamppb.New(time.Now().AddDate(0, 0, -3)),
	})
	check(t, err)
	articles := d.crawl(&settings{Name: "c"})
	config := writeFile(t, "outputs.yaml", fmt.Sprintf("outputs:\n- consumer: out\n  to: %s\n  digest: %s\n",
		r.url(), time.Now().Add(6*time.Hour).Format("15:04")))
	for _, said := range []string{`(?s)in 1 message.*is due on`, `is due on`} {
		forwarder := d.forwarder("--config", config, "--follow")
		logs(t, forwarder, said)
		equal(t, "exit status", halt(forwarder, syscall.SIGTERM).code, 0)
	}
	contains(t, d.forward(0, "--config", config), "nothing is new")
	equal(t, "posts", len(r.all()), 1)
	for _, article := range articles {
		contains(t, r.all()[0].body, article.GetUrl())
	}
}

func TestChatGetsAURLOnlyOnce(t *testing.T) {
	site := pages{
		"/a": retold("Fire destroys Port Lennick grain terminal", `<p>Fire destroyed the grain terminal at Port Lennick
			overnight, and two silos of barley collapsed. Forty firefighters fought the blaze until dawn.</p><p>The owner,
			Marwick Grain, said that 30,000 tonnes of barley were lost. Investigators suspect dust on a conveyor.</p>`),
		"/b": retold("Barley lost in Port Lennick terminal fire", `<p>Marwick Grain has lost 30,000 tonnes of barley in a
			fire at its Port Lennick terminal, where firefighters saw two silos collapse before dawn.</p><p>Dust on a
			conveyor probably started the blaze, according to investigators. The grain terminal will stay shut.</p>`),
	}
	d := startDaemon(t, serve(t, site))
	for _, name := range []string{"one", "two"} {
		d.crawl(&settings{Name: name, Seeds: []string{home + "/a", home + "/b"}})
	}
	chat := startReceiver(t, nil)
	d.forward(0, "--consumer", "chat", "--to", chat.url(), "--slack", "--changes")
	equal(t, "posts", len(chat.all()), 2)
}
