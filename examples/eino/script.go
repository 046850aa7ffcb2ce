package main

import (
	"context"
	"fmt"

	"github.com/cloudwego/eino/components/model"
	"github.com/cloudwego/eino/schema"
)

// A script stands in for a model. It calls refund with each of its arguments in
// turn, and prints what it is told.
type script []string

func (s *script) Generate(_ context.Context, history []*schema.Message, _ ...model.Option) (*schema.Message, error) {
	last := history[len(history)-1]
	fmt.Printf("%s: %s\n", last.Role, last.Content)
	if len(*s) == 0 {
		return schema.AssistantMessage("Done.", nil), nil
	}
	call := schema.ToolCall{ID: fmt.Sprint("call-", len(history)), Function: schema.FunctionCall{Name: "refund", Arguments: (*s)[0]}}
	*s = (*s)[1:]
	return schema.AssistantMessage("", []schema.ToolCall{call}), nil
}

func (s *script) Stream(ctx context.Context, history []*schema.Message, _ ...model.Option) (*schema.StreamReader[*schema.Message], error) {
	reply, err := s.Generate(ctx, history)
	return schema.StreamReaderFromArray([]*schema.Message{reply}), err
}

func (s *script) WithTools([]*schema.ToolInfo) (model.ToolCallingChatModel, error) { return s, nil }
