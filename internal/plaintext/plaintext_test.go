package plaintext_test

import (
	"errors"
	"testing"

	"github.com/dbtprove/dbtprove/internal/plaintext"
)

func TestDecode(t *testing.T) {
	for _, file := range []string{"né", "\ufeffné", "\xff\xfen\x00\xe9\x00", "\xfe\xff\x00n\x00\xe9"} {
		if text, err := plaintext.Decode([]byte(file)); string(text) != "né" {
			t.Errorf("%q gives %q, %v", file, text, err)
		}
	}
	for name, file := range map[string]string{"Windows-1252": "n\xe9", "UTF-16 without a mark": "n\x00o\x00", "UTF-32": "\xff\xfe\x00\x00n\x00\x00\x00"} {
		if text, err := plaintext.Decode([]byte(file)); !errors.Is(err, plaintext.ErrEncoding) {
			t.Errorf("%s gives %q, %v", name, text, err)
		}
	}
}
