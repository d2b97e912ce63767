package prover

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/dbtprove/dbtprove/dbt"
	"github.com/dbtprove/dbtprove/internal/lists"
	"github.com/dbtprove/dbtprove/plan"
	"github.com/dbtprove/dbtprove/prover/binding"
	"github.com/dbtprove/dbtprove/prover/infer"
)

// where names the node that holds a place, and finds it in that node's file.
func (p *Prover) where(c *claim, at infer.Place, exact bool) (model string, location Location) {
	offset := -1
	if exact {
		offset = int(at.Pos)
	}
	if at.Relation == "" || c.inside && at.Relation == c.node.ID && p.binder.Relation(c.node).Query == nil {
		if c.node == nil && len(c.parents) == 0 {
			return "", c.location
		} else if c.node == nil {
			return p.project.Label(c.parents[0]).Name, c.location
		}
		statement := c.statement
		if c.shift > 0 {
			statement = p.binder.Test(c.node)
		}
		return p.project.Label(c.node).Name, p.project.Locate(c.node, statement, offset-c.shift)
	}
	n := p.project.Manifest.Node(at.Relation)
	r := p.binder.Relation(n)
	statement := r.First
	if at.Batch {
		statement = r.Batch
	}
	return p.project.Label(n).Name, p.project.Locate(n, statement, offset)
}

// explain lists a proof's grounds and, unless the prover is terse, puts it into words.
func (p *Prover) explain(c *claim, proof infer.Proof) *Proof {
	out := p.grounds(proof)
	if p.terse {
		return out
	}
	steps, said := proof.Steps(), map[string][]string{}
	out.Derivation = make([]Step, 0, len(steps))
	for _, step := range steps {
		// The plan that stands for a marker is ours, so steps about it would only confuse.
		if !c.inside || step.Premise != nil || step.Pos != c.own || step.Relation != "" && step.Relation != c.node.ID {
			out.Derivation = append(out.Derivation, p.explainStep(c, step))
		}
		if step.Premise != nil {
			said[step.Premise.ID] = lists.Union(said[step.Premise.ID], []string{step.Conclusion})
		}
	}
	for i, premise := range out.Premises {
		out.Premises[i].Statement = cmp.Or(strings.Join(said[premise.ID], ", and "), "it returns no rows")
	}
	out.Summary, out.Steps = p.newStory(c, out).tell()
	return out
}

func (p *Prover) explainStep(c *claim, step infer.Step) Step {
	out := Step{
		Rule: string(step.Rule), Conclusion: step.Conclusion, about: step.Relation, later: step.Batch,
		key: step.Key, notNull: step.NotNull, carries: step.Carries, aside: step.Aside,
	}
	if step.Premise == nil {
		out.Model, out.Location = p.where(c, step.Place, true)
		subject := out.Model + " "
		switch {
		case step.Because == "":
			return out
		case step.Rule == "incremental" || step.Rule == "unique-key": // of no one line
		case out.Location.Column > 0: // not just the entry in a YAML file
			subject = "line " + strconv.Itoa(out.Location.Line) + " "
		case step.Relation == "":
			subject = "the test "
		}
		out.Because, out.quoting = subject+step.Because, subject+step.Quoting
		if step.Batch {
			out.Because, out.quoting = out.Because+" in incremental runs", out.quoting+" in incremental runs"
		}
		return out
	}
	cited := p.premiseOf(step.Premise)
	out.Model, _ = p.where(c, step.Place, false)
	if out.Location, out.about = cited.Location, cited.Location.Node; len(cited.parents) == 1 {
		out.Model, out.about = p.project.Label(cited.parents[0]).Name, p.project.Label(cited.parents[0]).File.Node
	} else if test := p.project.Manifest.Node(cited.ID); test != nil && p.project.Manifest.Subject(test) != nil {
		on := p.project.Label(p.project.Manifest.Subject(test))
		out.Model, out.about = on.Name, on.File.Node
	}
	switch {
	case cited.declared:
		out.Because = "line " + strconv.Itoa(cited.Location.Line) + " declares " + cited.Name
		out.quoting = step.Conclusion + ", as " + out.Because
	case cited.Kind != TestPremise:
		out.Because = "the warehouse enforces " + cited.Name
		out.quoting = step.Conclusion + ", as " + out.Because
	case c.node != nil && cited.ID == c.node.ID:
		out.Because = "the test passed before this load"
		out.quoting = step.Conclusion + " among the old rows, which passed before this load"
	default:
		out.Because = "the test " + cited.Name + " checks it"
		out.quoting = step.Conclusion + ", which the test " + cited.Name + " checks"
	}
	return out
}

// beyondRemedy lists the losses that no setting mends. If no upstream test would either, the reason says so.
var beyondRemedy = []string{
	"case", "empty-input", "fan-out", "literal", "not-implied", "not-injective", "subquery", "union",
	"unknown-construct", "unknown-function",
}

func (p *Prover) explainLoss(c *claim, loss infer.Loss) *Reason {
	reason := &Reason{Code: loss.Code, Place: loss.Place, Needs: loss.Needs}
	if !p.terse {
		reason.Message = p.wordLoss(c, loss)
		reason.Model, reason.Location = p.where(c, loss.Place, loss.HasPos)
	}
	if loss.Relation == "" || loss.HasPos {
		return reason
	}
	// Why a model is opaque is better known here than to infer.
	n := p.project.Manifest.Node(loss.Relation)
	if r := p.binder.Relation(n); r.Problem != nil && r.Problem.Code != binding.NoSQL {
		reason.Code, reason.Location = r.Problem.Code, p.project.Locate(n, r.Compiled, r.Problem.Offset)
		if r.Problem.Code == binding.Hook {
			reason.Message = r.Problem.Cause + ", so " + reason.Model + " may hold rows that its SQL did not produce; if it cannot, pass --assume hooks"
		} else if r.Problem.Code == binding.Materialization && strings.HasPrefix(r.Opaque, "is materialized as") {
			reason.Message = strings.Replace(reason.Message, r.Opaque, r.Opaque+", which dbtprove does not follow", 1)
		}
	}
	return reason
}

// wordLoss adds to what inference says of a loss what only the test and the project tell.
func (p *Prover) wordLoss(c *claim, loss infer.Loss) string {
	message, about := loss.Reason(), ofValues
	if c.node != nil && c.node.TestMetadata != nil && len(c.parents) > 0 {
		if on := c.parents[0]; len(c.statement.Reads) == 0 && loss.Code == "unknown-construct" && !strings.Contains(c.statement.SQL, on.RelationName) {
			return "the test does not spell its table as the manifest does (" + on.RelationName + "), so dbtprove cannot tell that it reads " + on.Name
		}
		_, about = p.project.state(c.node, c.parents[0])
	}
	nullsPass := about == ofMatches || about == ofListed
	wantsValue := loss.Code == "untested-input" && len(loss.Needs) > 0 && loss.Needs[0].Kind == infer.NeedNotNull
	isTest := c.node != nil && c.node.Kind == dbt.Test
	if nullsPass && wantsValue || loss.Code == "outer-join" && (nullsPass || isTest && about == ofValues) {
		message += "; what the SQL makes of such a null may fail this test"
	}
	switch {
	case loss.Code == "hash" && p.options.Assume&SurrogateKeys == 0:
		message += "; to trust such keys, pass --assume surrogate-keys"
	case loss.Code == "unknown-type":
		message += " (`dbt docs generate` records the types)"
	case len(loss.Needs) == 0 && slices.Contains(beyondRemedy, loss.Code):
		message += "; only the data can tell"
	}
	return message
}

// reason is about a claim's own SQL.
func (p *Prover) reason(c *claim, code, message string, offset int) *Reason {
	reason := &Reason{Code: code, Message: message}
	reason.Model, reason.Location = p.where(c, infer.Place{Pos: plan.Pos(offset)}, offset >= 0)
	return reason
}

func (p *Prover) refuse(c *claim, why *binding.Problem) *Result {
	reason := p.reason(c, why.Code, why.Cause, why.Offset)
	if why.Code == binding.NotCompiled {
		reason.Message += "; run `dbt compile`"
	}
	return &Result{Reason: reason}
}
