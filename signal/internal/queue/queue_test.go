package queue

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestQueueMatchesAPlainList(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	q := Queue[int]{MaxLossy: 4, MaxKept: 3}
	var model []int // droppable items are negative
	lossy := func(v int) bool { return v < 0 }
	for i := 1; i < 20_000; i++ {
		kept := len(slices.DeleteFunc(slices.Clone(model), lossy))
		switch rng.IntN(5) {
		case 0:
			if fitted := q.Push(i); fitted != (kept < 3) {
				t.Fatalf("Push gave %v with %v", fitted, model)
			} else if fitted {
				model = append(model, i)
			}
		case 1, 2:
			if dropped := q.PushLossy(-i); dropped != (len(model)-kept == 4) {
				t.Fatalf("PushLossy gave %v with %v", dropped, model)
			} else if dropped {
				oldest := slices.IndexFunc(model, lossy)
				model = slices.Delete(model, oldest, oldest+1)
			}
			model = append(model, -i)
		default:
			if v, ok := q.Pop(); ok != (len(model) > 0) || ok && v != model[0] {
				t.Fatalf("Pop gave %d from %v", v, model)
			} else if ok {
				model = model[1:]
			}
		}
	}
	if cap(q.items) > 32 {
		t.Errorf("seven items take room for %d", cap(q.items))
	}
}
