package remote

import (
	"context"
	"errors"
	"testing"

	"github.com/furrow/furrow/server/internal/page/job"
	"github.com/furrow/furrow/server/internal/reason"
	"github.com/furrow/furrow/server/internal/web/weburl"
)

// outcomes is a runner that gives each of its errors in turn.
type outcomes []error

func (o *outcomes) Do(context.Context, job.Job, func(*job.Answer)) (*job.Result, error) {
	err := (*o)[0]
	*o = (*o)[1:]
	if err != nil {
		return nil, err
	}
	return &job.Result{Answer: &job.Answer{}}, nil
}

func TestAPageThatCostsThreeWorkersIsSetAside(t *testing.T) {
	for name, test := range map[string]struct {
		errs outcomes
		want reason.Reason
	}{
		"three in a row":             {outcomes{job.ErrLost, job.ErrLost, job.ErrLost}, reason.WorkerLost},
		"with a wait for a new one":  {outcomes{job.ErrLost, job.ErrUnclaimed, job.ErrLost, job.ErrLost}, reason.WorkerLost},
		"a bystander":                {outcomes{job.ErrLost, job.ErrLost, nil}, reason.None},
		"a success forgets the past": {outcomes{job.ErrLost, job.ErrLost, nil, job.ErrLost, nil}, reason.None},
	} {
		runner := (&Losses{}).Watch(&test.errs)
		var result *job.Result
		var err error
		for len(test.errs) > 0 {
			result, err = runner.Do(t.Context(), job.Job{URL: weburl.URL{Host: "a.test"}}, nil)
			if result != nil && result.Reason != reason.None && len(test.errs) > 0 {
				err = errors.New("it was set aside too soon")
				break
			}
		}
		if err != nil || result.Reason != test.want {
			t.Errorf("%s: got %v and %v", name, result, err)
		}
	}
}
