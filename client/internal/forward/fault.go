package forward

import (
	"context"
	"errors"
	"fmt"
	"net"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/twmb/franz-go/pkg/kerr"

	furrowv1 "github.com/furrow/furrow/proto/furrow/v1"
)

// report has the coordinator show a fault with the consumer. If that fails, the log still has the fault.
func (f *Forwarder) report(ctx context.Context, fault error, stopped bool) {
	if f.coordinator == nil {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), stopGrace)
	defer cancel()
	_, _ = f.coordinator.ReportConsumerFault(ctx, &furrowv1.ReportConsumerFaultRequest{
		Name: f.Consumer, Fault: &furrowv1.ConsumerFault{Cause: publicCause(fault), Stopped: stopped},
	})
}

// publicCause quotes no error, since those name hosts, users and addresses that the API's readers should not learn.
func publicCause(err error) string {
	if hook, ok := errors.AsType[*webhookError](err); ok && hook.status != 0 {
		return fmt.Sprint("HTTP ", hook.status)
	}
	if answer, ok := errors.AsType[*kerr.Error](err); ok {
		return answer.Message
	}
	if answer, ok := errors.AsType[*pgconn.PgError](err); ok {
		return fmt.Sprintf("SQLSTATE %.5s", answer.Code)
	}
	switch _, isNetwork := errors.AsType[net.Error](err); {
	case errors.Is(err, errRefused):
		return "an event is refused"
	case errors.Is(err, errSetUp):
		return "the destination cannot be used"
	case isNetwork:
		return "the destination does not answer"
	default:
		return "see the forwarder's log"
	}
}
