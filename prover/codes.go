package prover

import (
	"maps"
	"slices"

	"github.com/dbtprove/dbtprove/prover/binding"
)

// The codes of findings, which docs/findings.md explains.
const (
	unanalyzedModel = "unanalyzed-model"
	untrustedTests  = "dbt-untrusted-upstream-tests"

	unanalyzedAssertion = "unanalyzed-assertion"
	uncompiledMarker    = "uncompiled-marker"
	unrenderedMarker    = "unrendered-marker"
	alwaysNullColumn    = "always-null-column"

	testAlwaysFails      = "test-always-fails"
	testSelectsCondition = "test-selects-condition"
	testUnknownColumn    = "test-unknown-column"
	testRowNumberKey     = "test-row-number-key"
	testNullInList       = "test-null-in-list"
	testChecksNoRows     = "test-checks-no-rows"
	testDuplicate        = "test-duplicate"
	testCouldBeGeneric   = "test-could-be-generic"
	testVagueName        = "test-vague-name"
)

// FindingCodes lists every code that a Finding can have.
func FindingCodes() []string {
	codes := slices.AppendSeq([]string{
		unanalyzedModel, untrustedTests, unanalyzedAssertion, uncompiledMarker, unrenderedMarker, alwaysNullColumn,
		testAlwaysFails, testSelectsCondition, testUnknownColumn, testRowNumberKey, testNullInList, testChecksNoRows,
		testDuplicate, testCouldBeGeneric, testVagueName, binding.ParseFailed,
		// The faults of a marker, which the binder names.
		"unrecognized-marker", "unattached-marker", "unknown-asserted-column", "unresolved-asserted-column",
		"unknown-referenced-column", "cardinality-on-filtering-join",
	}, maps.Values(unprovedCodes))
	slices.Sort(codes)
	return codes
}
