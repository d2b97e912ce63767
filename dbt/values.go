package dbt

import (
	"bytes"
	"errors"
	"sync/atomic"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// lazy is a JSON value that is decoded on first use. It points into the
// artifact's text: json.Unmarshal reads its input in place and never changes it.
type lazy[T any] struct {
	raw  []byte
	done atomic.Pointer[decoding[T]]
}

type decoding[T any] struct {
	value T
	err   error
}

func (l *lazy[T]) UnmarshalJSONFrom(d *jsontext.Decoder) (err error) {
	l.raw, err = d.ReadValue()
	return err
}

// detach copies the value's text out of the artifact's.
func (l *lazy[T]) detach() { l.raw = bytes.Clone(l.raw) }

// get returns the value, or the zero value if it is absent or malformed.
func (l *lazy[T]) get() T { return l.decoded().value }

func (l *lazy[T]) decoded() *decoding[T] {
	if l.done.Load() == nil {
		d := new(decoding[T])
		if l.raw != nil {
			if err := unmarshal(l.raw, &d.value); err != nil {
				*d = decoding[T]{err: err}
			}
		}
		l.done.CompareAndSwap(nil, d)
	}
	return l.done.Load()
}

// decodeKeeping decodes the member value that d is at, and returns its text too.
func decodeKeeping(d *jsontext.Decoder, into any) ([]byte, error) {
	rest, start := d.UnreadBuffer(), d.InputOffset()
	if err := json.UnmarshalDecode(d, into); err != nil {
		return nil, err
	}
	return bytes.TrimLeft(rest[:d.InputOffset()-start], ": \t\r\n"), nil
}

var errNoObject = errors.New("expected an object")

// eachMember calls read with d at the value of each member of an object, in the
// order of the file. Null counts as an empty object.
func eachMember(d *jsontext.Decoder, read func(name string) error) error {
	if open, err := d.ReadToken(); err != nil || open.Kind() == 'n' {
		return err
	} else if open.Kind() != '{' {
		return errNoObject
	}
	for d.PeekKind() != '}' {
		name, err := d.ReadToken()
		if err != nil {
			return err
		}
		if err := read(name.String()); err != nil {
			return err
		}
	}
	_, err := d.ReadToken()
	return err
}

// ordered holds the values of a JSON object in the order of the file.
type ordered[T any] struct{ values []T }

func (o *ordered[T]) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	return eachMember(d, func(string) error {
		o.values = append(o.values, *new(T))
		return json.UnmarshalDecode(d, &o.values[len(o.values)-1])
	})
}

// Scalar is the text of a value whose type dbt leaves to the user: a string's
// content, nothing for null, and the JSON of anything else.
type Scalar string

// UnmarshalJSONFrom implements json.UnmarshalerFrom.
func (s *Scalar) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	if kind := d.PeekKind(); kind == '"' {
		token, err := d.ReadToken()
		*s = Scalar(token.String())
		return err
	}
	raw, err := d.ReadValue()
	if raw.Kind() != 'n' {
		*s = Scalar(raw)
	}
	return err
}
