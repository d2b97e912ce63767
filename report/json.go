package report

import (
	"bufio"
	"io"
	"runtime"

	"golang.org/x/sync/errgroup"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
)

// JSON writes any response as protobuf JSON, on one line. Its lists are encoded a batch at a time,
// on all processors, so that the whole text is never in memory.
func JSON(w io.Writer, response proto.Message) error {
	j := jsonWriter{Writer: bufio.NewWriter(w), batches: make([][]byte, runtime.GOMAXPROCS(0))}
	message, separator := response.ProtoReflect(), ""
	j.text("{")
	for i := range message.Descriptor().Fields().Len() {
		if field := message.Descriptor().Fields().Get(i); message.Has(field) {
			j.text(separator)
			if err := j.member(message, field); err != nil {
				return err
			}
			separator = ","
		}
	}
	j.text("}\n")
	return j.Flush()
}

type jsonWriter struct {
	*bufio.Writer
	batches [][]byte // the memory of each processor
}

func (j jsonWriter) text(s string) { _, _ = j.WriteString(s) } // Flush gives the error

func (j jsonWriter) member(message protoreflect.Message, field protoreflect.FieldDescriptor) error {
	if field.IsList() && field.Message() != nil {
		j.text(`"` + field.JSONName() + `":[`)
		defer j.text("]")
		return j.items(message.Get(field).List())
	}
	alone := message.New()
	alone.Set(field, message.Get(field))
	object, err := protojson.Marshal(alone.Interface())
	if err == nil {
		_, err = j.Write(object[1 : len(object)-1])
	}
	return err
}

func (j jsonWriter) items(list protoreflect.List) error {
	const batchSize = 64
	for next := 0; next < list.Len(); {
		var encoders errgroup.Group
		busy := 0
		for ; busy < len(j.batches) && next < list.Len(); busy, next = busy+1, next+batchSize {
			batch, from, to := &j.batches[busy], next, min(next+batchSize, list.Len())
			encoders.Go(func() (err error) {
				*batch, err = appendItems((*batch)[:0], list, from, to)
				return err
			})
		}
		if err := encoders.Wait(); err != nil {
			return err
		}
		for _, batch := range j.batches[:busy] {
			if _, err := j.Write(batch); err != nil {
				return err
			}
		}
	}
	return nil
}

func appendItems(text []byte, list protoreflect.List, from, to int) (_ []byte, err error) {
	for i := from; i < to && err == nil; i++ {
		if i > 0 {
			text = append(text, ',')
		}
		text, err = protojson.MarshalOptions{AllowPartial: true}.MarshalAppend(text, list.Get(i).Message().Interface())
	}
	return text, err
}
