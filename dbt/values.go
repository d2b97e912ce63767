package dbt

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Scalar is the text of a value that dbt writes as a string or as a number; empty for null.
type Scalar string

// UnmarshalJSON implements json.Unmarshaler.
func (s *Scalar) UnmarshalJSON(raw []byte) error {
	if raw[0] == '"' || raw[0] == 'n' {
		return json.Unmarshal(raw, (*string)(s))
	}
	*s = Scalar(raw)
	return nil
}

// ordered holds the values of a JSON object in the order of the file.
type ordered[T any] []T

func (o *ordered[T]) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	if t, err := d.ReadToken(); err != nil || t.Kind() != '{' {
		return err
	}
	for d.PeekKind() != '}' {
		var v T
		if _, err := d.ReadToken(); err != nil {
			return err
		}
		if err := json.UnmarshalDecode(d, &v); err != nil {
			return err
		}
		*o = append(*o, v)
	}
	_, err := d.ReadToken()
	return err
}
