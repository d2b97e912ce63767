package skip

import (
	"reflect"
	"slices"
	"sync"

	"github.com/dbtprove/dbtprove/dbt"
	"github.com/dbtprove/dbtprove/prover"
)

// view is the project as the records show it. The prover keeps each answer that it gets, so the view
// remembers them, to tell when one is out of date.
type view struct {
	project *prover.Project
	prover  *prover.Prover

	mu       sync.Mutex // the prover may ask from several goroutines
	codes    map[*dbt.Node]prover.Code
	admitted map[*dbt.Node]bool
}

func (r *Run) currentView() *view {
	if r.view == nil {
		r.view = r.newView(nil)
	}
	return r.view
}

// newView returns a view in which some models and tests count for nothing.
func (r *Run) newView(without []*dbt.Node) *view {
	v := &view{codes: map[*dbt.Node]prover.Code{}, admitted: map[*dbt.Node]bool{}}
	v.project = r.Project.WithCode(func(n *dbt.Node) prover.Code {
		v.mu.Lock()
		defer v.mu.Unlock()
		if n.Kind == dbt.Model && slices.Contains(without, n) {
			return prover.Code{Opaque: "is set aside"}
		}
		v.codes[n], _ = r.code(n)
		return v.codes[n]
	})
	v.prover = v.project.Prover(prover.Options{Assume: r.Options.Assume, Admit: func(test *dbt.Node) bool {
		v.mu.Lock()
		defer v.mu.Unlock()
		v.admitted[test] = r.admits(test) && !slices.Contains(without, test)
		return v.admitted[test]
	}})
	return v
}

// noticeChange withdraws what the prover was told, if a node's new record contradicts it. In a
// build, that is only ever that a test has now passed, before anything below it was looked at.
func (r *Run) noticeChange(n *dbt.Node) {
	v := r.view
	if v == nil {
		return
	}
	if told, ok := v.codes[n]; ok {
		if code, _ := r.code(n); !reflect.DeepEqual(code, told) {
			r.view = nil
			return
		}
	}
	for _, test := range append([]*dbt.Node{n}, n.Children...) {
		if told, ok := v.admitted[test]; ok && told != r.admits(test) {
			delete(v.admitted, test)
			for _, parent := range test.Parents {
				v.prover.Forget(parent)
			}
		}
	}
}
