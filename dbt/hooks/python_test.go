package hooks_test

import (
	"strings"
	"testing"

	. "github.com/dbtprove/dbtprove/dbt/internal/dbttest"
)

func pythonWrites(t testing.TB, code string) string {
	m := project("duckdb", Object{}, Entries{"model.shop.scripted": {"language": "python", "raw_code": code}}).Manifest(t)
	return newWatch(t, m).Judge(m.Node("model.shop.scripted"), "", nil).Anything
}

// pythonModels gives what is not known to be harmless in each piece of code.
var pythonModels = map[string]string{
	"def own(s): return s.table('t')\ndef model(dbt, s):\n  return len(own(s))": "",
	"import pandas as pd, numpy as np\npd.DataFrame(np.linalg.inv(rows))":       "",
	"from sklearn.cluster import (KMeans,\n  DBSCAN as D)\nD().fit(KMeans(2))":  "",
	"import pyspark.sql.functions as F\nrows.agg(F.max(rows.n.cast('int')))":    "",
	"a.join(b, a.id == b.id) # a.write()\n'a.write()'":                          "",
	`session.sql(f"""select max(n) from {dbt.this} where s = 'a'""").execute()`: "",
	`print(f"{{literal}} {n:>{width}} of {len(rows)}")`:                         "",
	"def best(rows, key): return key(rows.group_by(f(1), rows.id))\nf = len":    "",
	"raise ValueError(1.5) from None":                                           "",

	"import helpers":                                     "import helpers",
	"from helpers import count":                          "import helpers",
	"import math, table":                                 "import table",
	"if a: from . import count":                          "import .",
	"import duckdb":                                      "import duckdb",
	"from pandas import read_sql as count":               "import read_sql",
	"from snowflake.snowpark.functions import *\nudf(f)": "udf",
	"import copy\ncopy = dbt.ref('t')\ncopy.create('u')": "create",
	"session.conf.set('a', 'b')":                         "set",
	"sql('delete from t')":                               "sql",
	"prepare(session)":                                   "prepare",
	"(rows\n  .write.mode('append').saveAsTable('t'))":   "mode",
	"def insert_into(): pass\nrows.insert_into('t')":     "insert_into",
	"import math\nrows.math.insert_into('t')":            "insert_into",
	"len = session.execute":                              "execute",
	"list(map(rows.insert_into, names))":                 "insert_into",
	"map(exec, scripts)":                                 "exec",
	"getattr(session, verb)(sql)":                        "getattr",
	"session.sql('delete from orders')":                  "sql",
	"session.sql('select 1; drop table t')":              "sql",
	`session.sql('select 1 --\n; drop table t')`:         "sql",
	"session.sql('select 1' + more)":                     "sql",
	"session.sql(f'{statement}')":                        "sql",
	"rows.query('select', 'delete from t')":              "query",
	`print(f"{rows.create('t')}")`:                       "create",
	`print(f"{rows.create({1})}")`:                       "create",
	`print(f"{d["a"].create("t")}")`:                     "{d[",
}

func TestAPythonModelOnlyReadsIfAllThatItNamesIsListed(t *testing.T) {
	for code, want := range pythonModels {
		if got := pythonWrites(t, code); got != want {
			t.Errorf("%s\ngot %q, want %q", code, got, want)
		}
	}
}

func FuzzPython(f *testing.F) {
	for code := range pythonModels {
		f.Add(code)
	}
	f.Fuzz(func(t *testing.T, code string) { pythonWrites(t, strings.ToValidUTF8(code, "")) })
}
