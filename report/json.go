package report

import (
	"bufio"
	"io"
	"runtime"
	"slices"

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
	batches [][]byte // the memory of each encoder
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

// items deals batches to a ring of encoders, in which the turn to write goes round.
func (j jsonWriter) items(list protoreflect.List) error {
	const batchSize, usualItem = 32, 2048
	turns := make([]chan struct{}, min(len(j.batches), (list.Len()+batchSize-1)/batchSize))
	for i := range turns {
		turns[i] = make(chan struct{}, 1)
	}
	turns[0] <- struct{}{}
	var encoders errgroup.Group
	for i := range turns {
		encoders.Go(func() (err error) {
			text := slices.Grow(j.batches[i], min(batchSize, list.Len())*usualItem)
			for from := i * batchSize; from < list.Len(); from += len(turns) * batchSize {
				if err == nil {
					text, err = appendItems(text[:0], list, from, min(from+batchSize, list.Len()))
				}
				if <-turns[i]; err == nil {
					_, err = j.Write(text)
				}
				turns[(i+1)%len(turns)] <- struct{}{}
			}
			j.batches[i] = text[:0]
			return err
		})
	}
	return encoders.Wait()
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
