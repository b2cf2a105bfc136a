// Package queue is a bounded first-in, first-out queue in which some items may
// be dropped and others may not. Its user supplies the locking.
package queue

import "slices"

// Queue holds up to MaxLossy droppable items and MaxKept others, in one order.
type Queue[T any] struct {
	MaxLossy, MaxKept int

	items []item[T]
	head  int
	lossy int
}

type item[T any] struct {
	value T
	lossy bool
}

func (q *Queue[T]) waiting() int { return len(q.items) - q.head }

// Kept returns how many items wait that may not be dropped.
func (q *Queue[T]) Kept() int { return q.waiting() - q.lossy }

// Push adds an item that may not be dropped, and reports whether it fitted.
func (q *Queue[T]) Push(v T) bool {
	if q.Kept() >= q.MaxKept {
		return false
	}
	q.add(item[T]{value: v})
	return true
}

// PushLossy adds a droppable item, and reports whether the oldest one had to go.
func (q *Queue[T]) PushLossy(v T) (dropped bool) {
	if dropped = q.lossy >= q.MaxLossy; dropped {
		waiting := q.items[q.head:]
		oldest := slices.IndexFunc(waiting, func(it item[T]) bool { return it.lossy })
		copy(waiting[1:oldest+1], waiting[:oldest])
		waiting[0] = item[T]{}
		q.head++
		q.lossy--
	}
	q.lossy++
	q.add(item[T]{value: v, lossy: true})
	return dropped
}

func (q *Queue[T]) add(it item[T]) {
	if q.head > len(q.items)/2 {
		q.items, q.head = slices.Delete(q.items, 0, q.head), 0
	}
	q.items = append(q.items, it)
}

// Pop removes the oldest item.
func (q *Queue[T]) Pop() (v T, ok bool) {
	if q.waiting() == 0 {
		return v, false
	}
	it := q.items[q.head]
	q.items[q.head] = item[T]{}
	q.head++
	if it.lossy {
		q.lossy--
	}
	return it.value, true
}

// Clear drops everything.
func (q *Queue[T]) Clear() { q.items, q.head, q.lossy = nil, 0, 0 }
