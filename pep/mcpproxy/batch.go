package mcpproxy

import (
	"bytes"
	"fmt"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/tidwall/gjson"
)

const (
	// batchVersion is the one version of the protocol that has batches.
	batchVersion = "2025-03-26"
	// maxBatch bounds the errors for one line, which are longer than their causes.
	maxBatch = 1000
)

// A batch is several messages on one line. Each is handled as if it had come
// alone, and their answers go back together.
type batch struct {
	mu      sync.Mutex
	awaited int
	answers [][]byte
}

func (d *downstream) startBatch(text []byte) (messages []jsonrpc.Message) {
	if size := gjson.GetBytes(text, "#").Int(); size == 0 || size > maxBatch || !d.batching.Load() {
		reason := fmt.Sprintf("a batch needs the protocol %s, and from 1 to %d messages", batchVersion, maxBatch)
		d.writeLine(rejection(nil, jsonrpc.CodeInvalidRequest, reason))
		return nil
	}
	items := gjson.ParseBytes(text).Array()
	b := &batch{awaited: len(items)}
	for _, item := range items {
		message, rejected := parse([]byte(item.Raw))
		request, _ := message.(*jsonrpc.Request)
		if request == nil || !request.IsCall() {
			d.add(b, rejected)
		} else if _, taken := d.batches.LoadOrStore(request.ID, b); taken {
			d.add(b, rejection([]byte(item.Raw), jsonrpc.CodeInvalidRequest, "another request has this id"))
			continue
		}
		if message != nil {
			messages = append(messages, message)
		}
	}
	return messages
}

// settle reports whether a request was in a batch. A cancelled one has a nil answer.
func (d *downstream) settle(id jsonrpc.ID, answer []byte) bool {
	b, ok := d.batches.LoadAndDelete(id)
	if ok {
		d.add(b.(*batch), answer)
	}
	return ok
}

// add gives a batch the answer to one message, or nil if it gets none.
func (d *downstream) add(b *batch, answer []byte) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if answer != nil {
		b.answers = append(b.answers, answer)
	}
	b.awaited--
	if b.awaited == 0 && len(b.answers) > 0 {
		d.writeLine(fmt.Appendf(nil, "[%s]", bytes.Join(b.answers, []byte(","))))
	}
}
