package server

import (
	"net/http"
	"slices"
	"time"

	"github.com/rungs/rungs/ladder"
)

// overrideRole keeps a reviewer from lifting a rule that they could not answer for.
const overrideRole = "override"

func (c *call) override() (any, error) {
	var given struct {
		ladder.Override
		For duration `json:"for"`
	}
	if err := c.read(&given); err != nil {
		return nil, err
	}
	by, err := c.signer(ladder.Principal{ID: given.By}, "")
	if err != nil {
		return nil, err
	}
	if c.people.HasTokens() && !slices.Contains(by.Roles, overrideRole) {
		return nil, failf(http.StatusForbidden, "only a reviewer with the role %s may grant one", overrideRole)
	}
	given.By, given.Override.For = by.ID, time.Duration(given.For)
	id, err := c.engine.Override(c.Context(), given.Override)
	return unless(map[string]string{"id": id}, err)
}

func (c *call) revoke() (any, error) {
	var given struct {
		By     string `json:"by"`
		Reason string `json:"reason"`
	}
	if err := c.read(&given); err != nil {
		return nil, err
	}
	by, err := c.signer(ladder.Principal{ID: given.By}, "")
	if err != nil {
		return nil, err
	}
	return unless(accepted, c.engine.Revoke(c.Context(), c.PathValue("id"), by.ID, given.Reason))
}

func (c *call) grants() (any, error) {
	grants, err := c.engine.Grants(c.Context())
	return unless(map[string][]ladder.Grant{"grants": listOf(grants)}, err)
}

func (c *call) proposals() (any, error) {
	proposals, err := c.engine.Proposals(c.Context())
	return unless(map[string][]ladder.Proposal{"proposals": listOf(proposals)}, err)
}
