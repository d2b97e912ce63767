package dbt

import (
	"sync"

	"github.com/go-json-experiment/json"
)

// lazy is a JSON value that is decoded on first use.
type lazy[T any] struct {
	raw   []byte
	once  sync.Once
	value T
	err   error
}

func (l *lazy[T]) UnmarshalJSON(raw []byte) error {
	l.raw = append([]byte(nil), raw...)
	return nil
}

func (l *lazy[T]) get() (T, error) {
	l.once.Do(func() {
		if l.raw != nil {
			l.err = json.Unmarshal(l.raw, &l.value)
		}
	})
	return l.value, l.err
}
