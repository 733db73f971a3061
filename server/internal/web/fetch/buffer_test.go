package fetch

import (
	"fmt"
	"math/rand/v2"
	"testing"
)

func TestFreeBodiesAreGivenOutOnceAndStayBounded(t *testing.T) {
	var free freeBodies
	free.put(make([]byte, 5, 1000))
	if free.take(1001) != nil || free.take(400) != nil {
		t.Error("it gave a body that is too small or far too large")
	}
	if body := free.take(900); cap(body) != 1000 || len(body) != 0 || free.take(900) != nil {
		t.Errorf("it gave %d of %d bytes, or gave them twice", len(body), cap(body))
	}
	for _, size := range []int{100, 200_000} {
		for range 2 * maxFreeBodies {
			free.put(make([]byte, size))
		}
		held := 0
		for _, body := range free.bodies {
			held += cap(body)
		}
		if held > maxFreeBytes || len(free.bodies) > maxFreeBodies || free.take(size) == nil {
			t.Errorf("it holds %d bodies of %d bytes in all, or none of %d", len(free.bodies), held, size)
		}
	}
}

// BenchmarkBodies reads pages of up to 400 kB, of which 32 are in use at a time.
func BenchmarkBodies(b *testing.B) {
	var answers [][]byte
	random := rand.New(rand.NewPCG(1, 1))
	for range 100 {
		size := 20_000 + random.IntN(380_000)
		answers = append(answers, fmt.Appendf(nil, "HTTP/1.1 200 OK\r\n\r\n<p>%*s", size, ""))
	}
	for name, reservation := range map[string]*Reservation{"recycled": newMemory().Reserve(), "new": nil} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			var inUse [32][]byte
			for i := 0; b.Loop(); i++ {
				reservation.Recycle(inUse[i%len(inUse)])
				response, err := Replay(answers[i%len(answers)], Request{MaxBytes: 1 << 20, Reservation: reservation})
				if err != nil {
					b.Fatal(err)
				}
				inUse[i%len(inUse)] = response.Body
			}
		})
	}
}
