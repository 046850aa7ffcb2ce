package mcpproxy

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"sync"
	"sync/atomic"
	"unicode/utf8"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"
)

const maxLine = mcp.DefaultMaxLineLength

// A downstream is the client, which sends one message a line. The SDK's
// transports cannot serve here, since they stop at the first bad line.
type downstream struct {
	writing sync.Mutex
	out     io.Writer

	// batching is set in the one protocol version that has batches.
	batching atomic.Bool
	// batches holds the *batch of each unanswered request that is in one, by its id.
	batches sync.Map
}

// read sends on each message, and answers whatever is not one.
func (d *downstream) read(ctx context.Context, in io.Reader, messages chan<- jsonrpc.Message) error {
	lines := bufio.NewReader(in)
	for {
		line, ended := readLine(lines)
		for _, message := range d.messages(line) {
			select {
			case messages <- message:
			case <-ctx.Done():
				return ctx.Err()
			}
		}
		if ended != nil {
			return ended
		}
	}
}

// readLine keeps little more than maxLine bytes of a longer line.
func readLine(lines *bufio.Reader) (line []byte, _ error) {
	for {
		part, err := lines.ReadSlice('\n')
		if len(line) <= maxLine {
			line = append(line, part...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, err
		}
	}
}

func (d *downstream) messages(line []byte) []jsonrpc.Message {
	text := bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff")))
	switch {
	case len(line) > maxLine:
		d.writeLine(rejection(text, jsonrpc.CodeInvalidRequest, "the line is longer than the limit of 16 MiB"))
	case len(text) == 0:
	case !utf8.Valid(text) || !json.Valid(text):
		d.writeLine(rejection(text, jsonrpc.CodeParseError, "the line is not one JSON value in UTF-8"))
	case text[0] == '[':
		return d.startBatch(text)
	default:
		message, rejected := parse(text)
		if message != nil {
			return []jsonrpc.Message{message}
		}
		if rejected != nil {
			d.writeLine(rejected)
		}
	}
	return nil
}

// parse returns a message, or else the answer to what is not one, if it gets any.
func parse(text []byte) (_ jsonrpc.Message, rejected []byte) {
	id := gjson.GetBytes(text, "id")
	if id.Type == gjson.Null && gjson.GetBytes(text, "error").Exists() {
		// The client could not read a line. An answer could start an endless exchange of errors.
		return nil, nil
	}
	message, err := jsonrpc.DecodeMessage(text)
	if response, ok := message.(*jsonrpc.Response); err != nil || ok && response.Result == nil && response.Error == nil {
		return nil, rejection(text, jsonrpc.CodeInvalidRequest, "this is not a JSON-RPC 2.0 request, notification or response")
	}
	// The SDK would round such a number, and take null for no id.
	if id.Raw == "null" || id.Num != math.Trunc(id.Num) || math.Abs(id.Num) >= 1<<53 {
		return nil, rejection(text, jsonrpc.CodeInvalidRequest, "an id must be a string, or an integer of less than 2^53")
	}
	// Some servers would drop such a request, and leave the client waiting.
	if params := gjson.GetBytes(text, "params"); params.Type != gjson.Null && !params.IsObject() {
		return nil, rejection(text, jsonrpc.CodeInvalidParams, "params must be an object")
	}
	return message, nil
}

// rejection is the error for a text. It has the request's id if that can be
// read, so that the client does not wait on. A response's id is the server's.
func rejection(text []byte, code int, reason string) []byte {
	member, id := "", gjson.GetBytes(text, "id")
	readable := (id.Type == gjson.String || id.Type == gjson.Number) && utf8.ValidString(id.Raw) && json.Valid([]byte(id.Raw))
	if readable && !gjson.GetBytes(text, "result").Exists() && !gjson.GetBytes(text, "error").Exists() {
		member = `"id":` + id.Raw + ","
	}
	return fmt.Appendf(nil, `{"jsonrpc":"2.0",%s"error":{"code":%d,"message":%q}}`, member, code, reason)
}

// write leaves it to read to notice that the client has gone.
func (d *downstream) write(message jsonrpc.Message) {
	text, err := jsonrpc.EncodeMessage(message)
	if response, ok := message.(*jsonrpc.Response); ok && d.settle(response.ID, text) {
		return
	}
	if err == nil {
		d.writeLine(text)
	}
}

func (d *downstream) writeLine(text []byte) {
	d.writing.Lock()
	defer d.writing.Unlock()
	_, _ = d.out.Write(append(text, '\n'))
}
