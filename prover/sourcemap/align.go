package sourcemap

import (
	"slices"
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
func align(raw, compiled string, pieces []piece) []*match {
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
	var chain []*match
	for m := best; m != nil; m = m.previous {
		chain = append(chain, m)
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
	byText  map[string][]int
	lengths map[string][]int // by first word, ascending
}

func indexPieces(raw string, pieces []piece) pieceIndex {
	index := pieceIndex{make(map[string][]int, len(pieces)), make(map[string][]int, len(pieces))}
	for i, p := range pieces {
		text := raw[p.start:p.end]
		index.byText[text] = append(index.byText[text], i)
		word := firstWord(text)
		if at, known := slices.BinarySearch(index.lengths[word], len(text)); !known {
			index.lengths[word] = slices.Insert(index.lengths[word], at, len(text))
		}
	}
	return index
}

// longestAt returns the longest pieces that start text, or the length of its first word if none does.
func (x pieceIndex) longestAt(text string) (length int, pieces []int) {
	word := firstWord(text)
	for _, n := range slices.Backward(x.lengths[word]) {
		if n <= len(text) {
			if pieces = x.byText[text[:n]]; pieces != nil {
				return n, pieces
			}
		}
	}
	return len(word), nil
}
