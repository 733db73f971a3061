package score

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/furrow/furrow/plugins/sdk"
)

const (
	genes      = 10
	population = 40
	elite      = 4
	// A generation is bred after every generationGap outcomes, and judged on the latest trialSize.
	generationGap = 10
	trialSize     = 400
	mutationRate  = 0.2
	mutationSize  = 0.25
	maxGene       = 2
)

// genome is one set of weights for a link's traits. None is negative: each trait speaks for a link,
// and only seems to speak against it among the trials, which were chosen for their other traits.
type genome [genes]float64

// genetic evolves link-scoring weights. A genome's fitness is the harvest rate
// that it would have had on the latest outcomes, had it chosen their order.
type genetic struct {
	*reader
	geneticMemory
}

type geneticMemory struct {
	// Population is sorted by fitness, and its first genome ranks the links.
	Population []genome
	Trials     []trial
	Outcomes   uint64
}

type trial struct {
	Traits genome
	Hit    bool
}

func newGenetic(r *reader) *genetic {
	g, random := &genetic{reader: r}, rand.New(rand.NewPCG(0, 0))
	g.Population = make([]genome, population)
	for i := range g.Population {
		for gene := range genes {
			g.Population[i][gene] = random.Float64()
		}
	}
	return g
}

func (g *genetic) memory() any { return &g.geneticMemory }

// traits are each from 0 to 1.
func (g *genetic) traits(c *sdk.Candidate) genome {
	a := urlPartsOf(c)
	w := g.wordingOf(c, a)
	inBody := slices.ContainsFunc(c.Sightings, func(s sdk.Sighting) bool { return s.Place == sdk.PlaceBody })
	return genome{
		g.affinity(w.title),
		g.affinity(w.url),
		g.affinity(w.context),
		c.InlinkRelevance / float64(max(c.Inlinks, 1)),
		c.InlinkRelevance / (c.InlinkRelevance + 2),
		1 / float64(1+c.HopsSinceHit),
		oneIf(len(w.title) >= headlineWords),
		oneIf(inBody),
		oneIf(a.query == ""),
		oneIf(!isUtilityPage(a) && !isDownload(a.path)),
	}
}

func (w *genome) score(traits *genome) (sum float64) {
	for gene := range genes {
		sum += w[gene] * traits[gene]
	}
	return sum
}

func (g *genetic) priorities(candidates []sdk.Candidate) []float64 {
	best, size := &g.Population[0], 1e-9
	for _, weight := range best {
		size += math.Abs(weight)
	}
	return g.each(candidates, func(c *sdk.Candidate) float64 {
		traits := g.traits(c)
		return (1 + best.score(&traits)/size) / 2 // on one scale in every generation
	})
}

func (g *genetic) learn(o sdk.Outcome) {
	g.Trials = g.Trials[max(len(g.Trials)-trialSize+1, 0):]
	g.Trials = append(g.Trials, trial{g.traits(&o.Candidate), o.Result == sdk.ResultHit})
	g.Outcomes++
	if g.Outcomes%generationGap == 0 {
		g.breed(rand.New(rand.NewPCG(g.Outcomes, 0)))
	}
}

// fitness is the mean, over every budget, of the harvest rate of the trials that the genome ranks first.
func (g *genetic) fitness(w *genome) (fitness float64) {
	type ranked struct{ score, hit float64 }
	order := make([]ranked, len(g.Trials))
	for i := range g.Trials {
		order[i] = ranked{w.score(&g.Trials[i].Traits), oneIf(g.Trials[i].Hit)}
	}
	slices.SortFunc(order, func(a, b ranked) int {
		return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(a.hit, b.hit))
	})
	hits := 0.0
	for i, r := range order {
		hits += r.hit
		fitness += hits / float64(i+1) / float64(len(order))
	}
	return fitness
}

// breed keeps the elite, and fills up by tournament, uniform crossover and Gaussian mutation.
func (g *genetic) breed(random *rand.Rand) {
	parent := func() *genome { return &g.Population[min(random.IntN(population), random.IntN(population))] }
	next := slices.Clone(g.Population[:elite])
	for len(next) < population {
		child, other := *parent(), parent()
		for gene := range genes {
			if random.IntN(2) == 0 {
				child[gene] = other[gene]
			}
			if random.Float64() < mutationRate {
				child[gene] = max(0, min(child[gene]+mutationSize*random.NormFloat64(), maxGene))
			}
		}
		next = append(next, child)
	}
	fitness := map[genome]float64{}
	for i := range next {
		fitness[next[i]] = g.fitness(&next[i])
	}
	slices.SortStableFunc(next, func(a, b genome) int { return cmp.Compare(fitness[b], fitness[a]) })
	g.Population = next
}
