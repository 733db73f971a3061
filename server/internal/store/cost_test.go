package store

import (
	"math"
	"testing"
)

func TestEfficiencyWeighsEachCostAgainstItsPeak(t *testing.T) {
	peaks := Peaks{Elapsed: 100, CPU: 10, Network: 1000, Memory: 50}
	for cost, want := range map[Cost]float64{
		{}: 1, {Elapsed: 100}: 0.7, {CPU: 10}: 0.8, {Memory: 25}: 0.85, {Sent: 100, Received: 400}: 0.9,
		{Elapsed: 100, CPU: 10, Sent: 1, Received: 999, Memory: 50}: 0,
	} {
		if got := cost.Efficiency(peaks); math.Abs(got-want) > 1e-9 {
			t.Errorf("%+v: got %v, want %v", cost, got, want)
		}
	}
}
