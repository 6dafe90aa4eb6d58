package explore

import "context"

const (
	// maxLookaheadDepth bounds the stack.
	maxLookaheadDepth = 400
	// maxLookaheadWork is how many new states one call of MayBreak may visit. A larger search is better left to
	// the engine, which shares it out and reports progress.
	maxLookaheadWork = 20_000
	cachedAnswers    = 2048
)

// Lookahead is a small depth-first search for a [Pruner], usually of a simpler model than the
// Pruner's own. Each worker needs one.
type Lookahead[S any] struct {
	packer[S]
	memo *Memo
	done <-chan struct{}
	// goal is that of the current call of MayBreak, and work is how many more states it may visit.
	goal Set
	work int
	// stack is Tarjan's: the visited states whose strongly connected component is not complete, oldest first.
	// positions has their places in it, counted from 1.
	stack     []memoKey
	positions map[memoKey]int32
	// successors is a buffer, shared by all levels of the recursion. push adds to it.
	successors []S
	push       func(*S)
	// cache has the answers last read from the memo. Reading the memo takes a lock and misses the CPU's cache.
	cache [cachedAnswers]struct {
		key      memoKey
		mayBreak bool
	}
}

// NewLookahead returns a search of model that keeps its answers in memo, and gives up when ctx ends.
func NewLookahead[S any](ctx context.Context, model Model[S], memo *Memo) *Lookahead[S] {
	l := &Lookahead[S]{packer: newPacker(model), memo: memo, done: ctx.Done(), positions: map[memoKey]int32{}}
	l.push = func(s *S) { l.successors = append(l.successors, *s) }
	return l
}

// MayBreak reports whether s or a later state breaks a property of goal, and is also true if finding out takes too
// long. It makes s canonical.
func (l *Lookahead[S]) MayBreak(s *S, goal Set) bool {
	l.goal, l.work = goal, maxLookaheadWork
	return l.visit(s, 0).mayBreak
}

type visitResult struct {
	mayBreak bool
	// position is Tarjan's lowlink: the lowest place on the stack that was reached. It is zero if mayBreak is final.
	position int32
}

// visit is Tarjan's search for strongly connected components: the states of a cycle share
// one answer, known when the first of them is left. It stops at the first goal, which every state on the stack
// then reaches.
func (l *Lookahead[S]) visit(s *S, depth int) visitResult {
	l.pack(s)
	key := l.memo.key(l.writer.Words(), l.goal)
	cached := &l.cache[key[1]%cachedAnswers]
	if cached.key == key {
		return visitResult{mayBreak: cached.mayBreak}
	}
	if mayBreak, ok := l.memo.get(key); ok {
		cached.key, cached.mayBreak = key, mayBreak
		return visitResult{mayBreak: mayBreak}
	}
	if position, ok := l.positions[key]; ok {
		return visitResult{position: position}
	}
	l.work--
	if l.work < 0 || depth == maxLookaheadDepth || l.cancelled() {
		return visitResult{mayBreak: true}
	}
	l.stack = append(l.stack, key)
	position := int32(len(l.stack))
	l.positions[key] = position
	here := visitResult{mayBreak: l.model.Broken(s)&l.goal != 0, position: position}
	first := len(l.successors)
	if !here.mayBreak {
		l.model.Next(s, l.push)
	}
	for i := first; i < len(l.successors) && !here.mayBreak; i++ {
		next := l.visit(&l.successors[i], depth+1)
		here.mayBreak = next.mayBreak
		if next.position != 0 {
			here.position = min(here.position, next.position)
		}
	}
	l.successors = l.successors[:first]
	if here.position == position {
		here.position = 0
		for _, member := range l.stack[position-1:] {
			l.memo.put(member, here.mayBreak)
			delete(l.positions, member)
		}
		l.stack = l.stack[:position-1]
	}
	return here
}

func (l *Lookahead[S]) cancelled() bool {
	select {
	case <-l.done:
		return true
	default:
		return false
	}
}
