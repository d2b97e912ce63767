package sourcemap

import (
	"cmp"
	"slices"
	"sort"
	"strings"
)

// match says that a piece of the template wrote the compiled text at an offset. It is also the end
// of the best chain of matches that leads to it.
type match struct {
	at, piece int
	weight    int // of this match alone
	score     int
	previous  *match
}

// nearby bounds how many equal pieces are tried for one occurrence, to keep the work linear.
const nearby = 8

// align finds the chain of matches that explains the most compiled text. Pieces come in their own
// order, except that a loop may go back.
func align(raw, compiled string, pieces []piece) []copied {
	index := indexPieces(raw, pieces)
	ends := make(chainEnds, len(pieces)+1)
	latest := make([]*match, len(pieces))
	var best *match
	var found []*match
	for at := 0; at < len(compiled); {
		if compiled[at] <= ' ' {
			at++
			continue
		}
		length, candidates := index.longestAt(compiled[at:])
		if len(candidates) > 2*nearby {
			next := 0
			if best != nil {
				next, _ = slices.BinarySearch(candidates, best.piece)
			}
			candidates = candidates[max(next-nearby, 0):min(next+nearby, len(candidates))]
		}
		found = found[:0]
		for _, i := range candidates {
			m := &match{at: at, piece: i, weight: 2 * length, score: 2 * length}
			m.extend(ends.best(i), 0)
			if loop := pieces[i].loop; loop != nil {
				m.extend(ends.best(loop[1]), -1)
			}
			if i > 0 && latest[i-1] != nil {
				before := latest[i-1]
				if strings.TrimSpace(compiled[before.at+pieces[i-1].end-pieces[i-1].start:at]) == "" {
					m.extend(before, 2)
				}
			}
			found = append(found, m)
		}
		for _, m := range found {
			ends.add(m)
			latest[m.piece], best = m, better(best, m)
		}
		at += length
	}
	chain := make([]copied, 0, len(pieces))
	for m := best; m != nil; m = m.previous {
		chain = append(chain, copied{m.at, pieces[m.piece].start, pieces[m.piece].end})
	}
	slices.Reverse(chain)
	return chain
}

// extend makes m follow another chain, if that scores more than the one it follows now.
func (m *match) extend(previous *match, bonus int) {
	if previous == nil {
		return
	}
	if score := previous.score + m.weight + bonus; score > m.score {
		m.score, m.previous = score, previous
	}
}

// better prefers the higher score, then the later text (dbt puts inlined models first), then the
// earlier piece.
func better(a, b *match) *match {
	if a == nil || b != nil && (b.score > a.score || b.score == a.score && (b.at > a.at || b.at == a.at && b.piece < a.piece)) {
		return b
	}
	return a
}

// chainEnds is a Fenwick tree of the best chain that ends in each piece.
type chainEnds []*match

func (c chainEnds) add(m *match) {
	for i := m.piece + 1; i < len(c); i += i & -i {
		c[i] = better(c[i], m)
	}
}

// best returns the best chain that ends before a piece.
func (c chainEnds) best(piece int) (m *match) {
	for i := piece; i > 0; i -= i & -i {
		m = better(m, c[i])
	}
	return m
}

// pieceIndex finds the pieces with which a text starts.
type pieceIndex struct {
	raw    string
	pieces []piece
	sorted []int // by text, and then by place
}

func indexPieces(raw string, pieces []piece) pieceIndex {
	x := pieceIndex{raw, pieces, make([]int, len(pieces))}
	for i := range x.sorted {
		x.sorted[i] = i
	}
	slices.SortFunc(x.sorted, func(a, b int) int { return cmp.Or(strings.Compare(x.text(a), x.text(b)), a-b) })
	return x
}

func (x pieceIndex) text(piece int) string { return x.raw[x.pieces[piece].start:x.pieces[piece].end] }

// longestAt returns the longest pieces that start text, or the length of its first word if none does.
func (x pieceIndex) longestAt(text string) (length int, pieces []int) {
	word, end := len(firstWord(text)), len(x.sorted)
	// Such a piece sorts no later than the text, and the nearest that does shares at least as much of it.
	for {
		if end = sort.Search(end, func(i int) bool { return x.text(x.sorted[i]) > text }); end == 0 {
			return word, nil
		}
		nearest, shared := x.text(x.sorted[end-1]), 0
		for shared < len(nearest) && nearest[shared] == text[shared] {
			shared++
		}
		if shared < word {
			return word, nil
		} else if shared == len(nearest) {
			first := sort.Search(end, func(i int) bool { return x.text(x.sorted[i]) >= nearest })
			return shared, x.sorted[first:end]
		}
		text = text[:shared]
	}
}
