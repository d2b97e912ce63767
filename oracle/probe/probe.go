// Package probe holds the types and function tables of the dialects against real engines.
//
// A probe is one SQL expression over columns of edge values, and the plan that the dialect makes of
// it. Whatever that plan says of a row must be what the engine returns: for the columns' own types,
// and again with some of them unknown.
package probe

import (
	"context"
	"fmt"
	"hash/crc32"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/dbtprove/dbtprove/dialects/functions"
	"github.com/dbtprove/dbtprove/oracle/engine"
	"github.com/dbtprove/dbtprove/plan"
)

// Options say how much to probe.
type Options struct {
	// Complain is told of each claim that the engine breaks, with an example.
	Complain func(string)
	// Rows is the most combinations of values that one expression is given.
	Rows int
	// Stride, if above 1, keeps only one in so many of the expressions that confirm no further entry.
	Stride int
	// Only, if set, chooses expressions by their SQL.
	Only func(sql string) bool
	// Table, if set, takes the place of the dialect's own, and nothing else is probed.
	Table *functions.Table
}

// Report is how much a run has checked.
type Report struct {
	Expressions int // that the engine accepted
	Results     int // rows that were held against a plan
}

// probe is one expression. Its columns are named a, b, c, ...
type probe struct {
	sql     string
	columns []*sample
	class   functions.Class
	// build makes the plan from expressions for the columns. An aggregate or window call is a Call.
	build func(columns []*plan.Expr) *plan.Expr
	// unitedWith, if set, is the value in an empty branch of a UNION ALL that the only column goes through.
	unitedWith string
	// covers names the entries that the expression confirms.
	covers []string
}

type prober struct {
	*dialect
	Options
	engine    engine.Engine
	report    Report
	probes    []*probe
	bySQL     map[string]*probe
	confirmed map[string]bool
}

// Run probes every entry, cast and coercion of the engine's dialect.
func Run(ctx context.Context, e engine.Engine, options Options) (*Report, error) {
	d := dialectOf(e.Dialect())
	if d == nil {
		return nil, fmt.Errorf("no probes for the dialect %s", e.Dialect())
	}
	if options.Table != nil {
		d.table = options.Table
	}
	p := &prober{dialect: d, Options: options, engine: e, bySQL: map[string]*probe{}, confirmed: map[string]bool{}}
	if err := p.prepare(ctx); err != nil {
		return nil, err
	}
	p.addCalls()
	if options.Table == nil {
		p.addConversions()
	}
	for _, pr := range p.probes {
		needed := slices.ContainsFunc(pr.covers, func(entry string) bool { return !p.confirmed[entry] })
		if !needed && pr.hash()%uint64(max(p.Stride, 1)) != 0 {
			continue
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		p.run(ctx, pr)
	}
	if err := p.checkCatalog(ctx); err != nil {
		return nil, err
	}
	for _, entry := range slices.Sorted(maps.Keys(p.confirmed)) {
		if !p.confirmed[entry] && p.Only == nil {
			p.Complain(entry + " is said to be run, but the engine accepted no call of it")
		}
	}
	return &p.report, nil
}

// prepare sets up the session, and asks the engine how it spells the samples.
func (p *prober) prepare(ctx context.Context) error {
	for _, statement := range p.setup {
		if err := p.engine.Exec(ctx, statement); err != nil {
			return err
		}
	}
	for _, s := range p.samples {
		s.t = p.table.Types.Parse(s.name)
		texts := make([]string, len(s.sql))
		for i, sql := range s.sql {
			texts[i] = p.text(sql, s.t) + " as " + columnName(i)
		}
		result, err := p.engine.Query(ctx, "select "+strings.Join(texts, ", "))
		if err != nil {
			return fmt.Errorf("the samples of %s: %w", s.name, err)
		}
		for _, v := range result.Rows[0] {
			s.values = append(s.values, read(v, s.t))
		}
	}
	return nil
}

func (p *prober) add(pr *probe) {
	if p.Only != nil && !p.Only(pr.sql) {
		return
	}
	if earlier := p.bySQL[pr.String()]; earlier != nil {
		earlier.covers = append(earlier.covers, pr.covers...)
		return
	}
	p.bySQL[pr.String()] = pr
	p.probes = append(p.probes, pr)
}

func (pr *probe) String() string {
	names := make([]string, len(pr.columns))
	for i, s := range pr.columns {
		names[i] = s.name
	}
	return pr.sql + " for (" + strings.Join(names, ", ") + ")" + strings.TrimSuffix(" united with "+pr.unitedWith, " united with ")
}

func (pr *probe) hash() uint64 { return uint64(crc32.ChecksumIEEE([]byte(pr.String()))) }

func columnName(i int) string { return string(rune('a' + i)) }

// row picks one value of each column's sample.
type row []int

// trial is the rows that give one result: one row, or a group of them.
type trial struct {
	rows   []row
	result engine.Value
	state  state
}

type state uint8

const (
	untried state = iota
	returned
	raised
)

func (p *prober) run(ctx context.Context, pr *probe) {
	plans := p.plans(pr)
	engineType, err := p.typeOf(ctx, pr, plans[0])
	if err != nil {
		return // the engine does not take these types
	}
	p.report.Expressions++
	for _, entry := range pr.covers {
		p.confirmed[entry] = true
	}
	trials := p.trials(pr)
	budget := p.retries
	p.evaluate(ctx, pr, engineType, trials, &budget)
	for i, e := range plans {
		if complaint := p.check(pr, e, engineType, trials); complaint != "" {
			if i > 0 {
				complaint += " (with a type unknown)"
			}
			p.Complain(pr.String() + ": " + complaint)
			return
		}
	}
}

// plans builds the expression for the columns' own types, then for each of them unknown, then for all.
func (p *prober) plans(pr *probe) (plans []*plan.Expr) {
	n := len(pr.columns)
	masks := []int{0}
	for i := range n {
		masks = append(masks, 1<<i)
	}
	for _, mask := range slices.Compact(append(masks, 1<<n-1)) {
		columns := make([]*plan.Expr, n)
		for i, s := range pr.columns {
			columns[i] = &plan.Expr{Op: plan.ColumnRef, Column: plan.ColumnID(i + 1), Type: s.t}
			if mask&(1<<i) != 0 && !s.odd {
				columns[i].Type = p.table.Types.Unknown(columnName(i))
			}
		}
		plans = append(plans, pr.build(columns))
	}
	return plans
}

// trials chooses the rows, the same ones each time. The last repeats the first.
func (p *prober) trials(pr *probe) []trial {
	rows := []row{{}}
	for _, s := range pr.columns {
		var longer []row
		for _, r := range rows {
			for i := range s.sql {
				longer = append(longer, append(slices.Clone(r), i))
			}
		}
		rows = longer
	}
	random := rand.New(rand.NewPCG(pr.hash(), 0))
	random.Shuffle(len(rows)-1, func(i, j int) { rows[i+1], rows[j+1] = rows[j+1], rows[i+1] })
	rows = rows[:min(len(rows), p.Rows)]
	var trials []trial
	for _, r := range rows {
		if pr.class == functions.Scalar {
			trials = append(trials, trial{rows: []row{r}})
			continue
		}
		other, null := rows[random.IntN(len(rows))], make(row, len(r))
		for i, s := range pr.columns {
			null[i] = len(s.sql) - 1
		}
		trials = append(trials, trial{rows: []row{r}}, trial{rows: []row{null, r}}, trial{rows: []row{r, other}}, trial{rows: []row{other, r}})
	}
	return append(trials, trials[0])
}

// evaluate fills in the results. Where a query raises, it looks for the trials that make it.
func (p *prober) evaluate(ctx context.Context, pr *probe, t plan.Type, trials []trial, budget *int) {
	const mark = "=" // sets a result apart from the NULL of a guard
	expression, guarded := p.text(pr.sql, t), p.guard != "" && pr.class == functions.Scalar && len(pr.columns) > 0
	if guarded {
		expression = fmt.Sprintf(p.guard, "coalesce('"+mark+"' || "+expression+", '')")
	}
	result, err := p.engine.Query(ctx, p.query(pr, expression, trials))
	switch {
	case err == nil:
		for _, r := range result.Rows {
			// Of a window's rows, the last one has seen them all.
			i, _ := strconv.Atoi(r[0].Text)
			switch place, _ := strconv.Atoi(r[1].Text); {
			case place != len(trials[i].rows)-1:
			case !guarded:
				trials[i].result, trials[i].state = r[2], returned
			case r[2].Null:
				trials[i].state = raised
			default:
				text, marked := strings.CutPrefix(r[2].Text, mark)
				trials[i].result, trials[i].state = engine.Value{Text: text, Null: !marked}, returned
			}
		}
	case len(trials) == 1:
		trials[0].state = raised
	case *budget > 0:
		*budget--
		p.evaluate(ctx, pr, t, trials[:len(trials)/2], budget)
		p.evaluate(ctx, pr, t, trials[len(trials)/2:], budget)
	}
}

// query selects the trial's number, the row's place in it, and an expression.
func (p *prober) query(pr *probe, expression string, trials []trial) string {
	names := []string{"trial", "place"}
	for i := range pr.columns {
		names = append(names, columnName(i))
	}
	var rows [][]string
	for i, t := range trials {
		for place, r := range t.rows {
			cells := []string{strconv.Itoa(i), strconv.Itoa(place)}
			for column, v := range r {
				cells = append(cells, pr.columns[column].sql[v])
			}
			rows = append(rows, cells)
		}
	}
	from := p.from(names, rows)
	if pr.unitedWith != "" {
		from = "(select trial, place, a from " + from + " union all select 0, 0, " + pr.unitedWith + " from (select 1 as one) as s where one = 0) as u"
	}
	if pr.class == functions.Aggregate {
		return "select trial, max(place), " + expression + " from " + from + " group by trial"
	}
	return "select trial, place, " + expression + " from " + from
}

// typeOf asks the engine for the expression's type, with the first value of each sample or else NULL.
func (p *prober) typeOf(ctx context.Context, pr *probe, e *plan.Expr) (plan.Type, error) {
	nulls := make(row, len(pr.columns))
	for i, s := range pr.columns {
		nulls[i] = len(s.sql) - 1
	}
	result, err := p.engine.Query(ctx, p.query(pr, fmt.Sprintf(p.typeName, pr.sql), []trial{{rows: []row{nulls}}}))
	if err != nil && e.Op == plan.Call && e.Function.Promises.Has(plan.NeverNull) {
		result, err = p.engine.Query(ctx, p.query(pr, fmt.Sprintf(p.typeName, pr.sql), []trial{{rows: []row{make(row, len(nulls))}}}))
	}
	if err != nil {
		return plan.Type{}, err
	}
	if len(result.Rows) != 1 {
		p.Complain(fmt.Sprintf("%s: gives %d rows for one", pr, len(result.Rows)))
		return plan.Type{}, nil
	}
	name := result.Rows[0][2].Text
	if p.typeName == "%s" {
		name = strings.TrimPrefix(result.Columns[2].Type, "UNSIGNED ")
	}
	return p.table.Types.Parse(name), nil
}
