package server

import (
	"testing"

	"github.com/rungs/rungs/record"
)

func TestACheckpointCoversEachDecisionAtOnce(t *testing.T) {
	c := startShop(t)
	c.send("", "GET /v1/checkpoint", "").is(401)
	verifier, err := record.NewVerifier([]byte(c.send("", "GET /.well-known/jwks.json", "").body))
	check(t, err)
	before := parse[record.Checkpoint](c.review("GET /v1/checkpoint", "").is(200))
	c.resolve("get_order", `{}`)
	after := parse[record.Checkpoint](c.call("GET /v1/checkpoint", "").is(200))
	check(t, verifier.VerifyCheckpoint(before))
	check(t, verifier.VerifyCheckpoint(after))
	if after.Size != before.Size+1 || after.Root == before.Root {
		t.Errorf("a decision took the checkpoint from %+v to %+v", before.Tree, after.Tree)
	}
}
