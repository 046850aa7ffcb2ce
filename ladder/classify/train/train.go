package main

import (
	"math"
	"slices"
	"strings"

	"github.com/rungs/rungs/ladder/classify/internal/model"
	"github.com/rungs/rungs/record"
)

const (
	// A server with more tools than this counts by the root of its size.
	fullServer = 100
	// iamWorth is how many tools all of the IAM actions count for.
	iamWorth = 1000
	// A word that one server alone uses says more of it than of tools.
	minServers = 2
)

// An example is one view of a tool.
type example struct {
	features []string
	kind     string
	worth    float64
}

func train(data dataset) model.Weights {
	all := examples(data)
	changing := slices.DeleteFunc(slices.Clone(all), func(e example) bool { return e.kind == record.Read })
	change := fit(all, func(kind string) bool { return kind != record.Read })
	del := fit(changing, func(kind string) bool { return kind == record.Delete })

	scores := map[string]model.Score{}
	for feature, weight := range change {
		score := model.Score{Change: int(math.Round(weight * model.Scale))}
		if !isArg(feature) {
			score.Delete = int(math.Round(del[feature] * model.Scale))
		}
		scores[feature] = score
	}
	return model.Format(scores)
}

// examples shows each tool whole, and by its name alone as a hook sees it.
// Those that look the same are merged, which leaves few of IAM's.
func examples(data dataset) []example {
	rare := rareWords(data.tools)
	var all []example
	index := map[string]int{}
	add := func(features []string, kind string, worth float64) {
		features = slices.DeleteFunc(features, rare)
		key := kind + " " + strings.Join(features, " ")
		if _, ok := index[key]; !ok {
			index[key] = len(all)
			all = append(all, example{features: features, kind: kind})
		}
		all[index[key]].worth += worth
	}
	sizes := data.sizes()
	for _, tool := range data.tools {
		worth := min(1, math.Sqrt(fullServer/float64(sizes[tool.Server])))
		add(allFeatures(tool), tool.kind(), worth)
		add(model.Features(tool.Name, ""), tool.kind(), worth)
	}
	for _, action := range data.iam {
		// AWS's nouns are its own, so only the verbs are learnt.
		add(slices.DeleteFunc(model.Features(action.Name, ""), isWord), action.kind(), iamWorth/float64(len(data.iam)))
	}
	return all
}

func allFeatures(tool mcpTool) []string {
	return append(model.Features(tool.Name, tool.Description), model.ArgFeatures(tool.action().Args)...)
}

// rareWords returns a test for the word features that too few servers have.
func rareWords(tools []mcpTool) func(feature string) bool {
	servers := map[string][]string{}
	for _, tool := range tools {
		for _, feature := range allFeatures(tool) {
			if !slices.Contains(servers[feature], tool.Server) {
				servers[feature] = append(servers[feature], tool.Server)
			}
		}
	}
	return func(feature string) bool { return isWord(feature) && len(servers[feature]) < minServers }
}

func isArg(feature string) bool { return strings.HasPrefix(feature, model.ArgWord) }

func isWord(feature string) bool {
	return isArg(feature) || strings.HasPrefix(feature, model.NameWord) || strings.HasPrefix(feature, model.SummaryWord)
}
