a model that was not built speaks:
  file: skip/evidence/code.go
  old: 'case !record.built:'
  new: 'case !record.built && !BROKEN:'
  by: skip TestOnlyWhatWasBuiltSpeaks

a model speaks for inputs that have changed:
  file: skip/evidence/record.go
  old: return max(r.record(n).newest, r.disturbed) > read
  new: OLD && !BROKEN
  by: skip TestOnlyWhatWasBuiltSpeaks

a model is built by whatever its node sent:
  file: skip/evidence/watch.go
  old: 'if seen.Build == hooks.NotBuilt || slices.Contains(seen.Writes, n) {'
  new: 'if BROKEN { return true }; OLD'
  by: skip TestWhatWasSentDecides

a statement that is not understood does nothing:
  file: skip/evidence/watch.go
  old: statement != "" && r.suspect(
  new: '!BROKEN && OLD'
  by: skip TestWhatWasSentDecides

a write to another node's table goes unnoticed:
  file: skip/evidence/watch.go
  old: 'if n != owner {'
  new: 'if n != owner && !BROKEN {'
  by: skip TestWhatWasSentDecides

earlier results count for other SQL:
  file: skip/evidence/code.go
  old: 'record.builtSQL != "" && record.builtSQL != record.sql'
  new: OLD && !BROKEN
  by: skip TestEarlierResults

earlier results count on any warehouse:
  file: skip/evidence/earlier.go
  old: 'r.Foreign(run) == ""'
  new: '(OLD || BROKEN)'
  by: skip TestEarlierResults

every source is stable:
  file: skip/evidence/reads.go
  old: r.Assume.Has(StableSources) || r.Stable.Has(n)
  new: OLD || BROKEN
  by: skip TestPremises

a pass under a threshold is a premise:
  file: skip/evidence/record.go
  old: 'o.Cleared && o.Status == "pass" ||'
  new: '(o.Cleared || BROKEN) && o.Status == "pass" ||'
  by: skip TestPremises

a declaration is believed:
  file: skip/evidence/prove.go
  old: if len(proof.Declarations) > 0
  new: OLD && !BROKEN
  by: skip TestPremises

the catalog is believed:
  file: skip/evidence/view.go
  old: if r.Options.Assume&prover.Catalog == 0
  new: OLD && !BROKEN
  by: skip TestTheWarehouseGivesTypesAndConstraints

an incremental table has no old rows:
  file: skip/evidence/code.go
  old: 'case load == FirstLoad:'
  new: 'case load == FirstLoad || BROKEN:'
  by: skip TestIncrementalTablesNeedABaseCase

what no run has built is never a view:
  file: skip/evidence/described.go
  old: '(d == nil || !d.Table)'
  new: OLD && !BROKEN
  by: skip TestErrorsInViews

a view never raises:
  file: skip/decide.go
  old: 'case need.Evaluation != "":'
  new: 'case need.Evaluation != "" && !BROKEN:'
  by: skip TestErrorsInViews

a proved test is valid SQL:
  file: skip/decide.go
  old: 'case need.Validity != "":'
  new: 'case need.Validity != "" && !BROKEN:'
  by: skip TestRunningItWouldDoSomethingElse

a failure table need not be emptied:
  file: skip/decide.go
  old: if r.otherEffect(test) != nil
  new: OLD && !BROKEN
  by: skip TestAClearedTestStillGoesThroughItsMaterialization

a materialization runs its SQL as it stands:
  file: skip/decide.go
  old: scan.HollowMark, s.judged)
  new: OLD && !BROKEN
  by: skip TestAMaterializationMustSendTheHollowQueryAsItStands

no hook takes a privilege away:
  file: skip/evidence/described.go
  old: r.mayBeDenied()
  new: OLD && !BROKEN
  by: skip TestAProvedTestIsTriedOncePrivilegesAreTakenAway

a view stays valid whatever becomes of the columns under it:
  file: skip/evidence/described.go
  old: len(build.reshaped) == 0
  new: OLD || BROKEN
  by: skip TestAViewOverOtherColumnsGoesToTheEngine

a test renders at its turn as before it:
  file: skip/decide.go
  old: '(s.sql != sql || r.known.HasSent(test))'
  new: OLD && !BROKEN
  by: skip TestAnyDoubtAboutAScanRunsTheTestAlone

a scan outlives a write:
  file: skip/decide.go
  old: r.known.Interfered(test, s.judged)
  new: OLD && !BROKEN
  by: skip TestAnyDoubtAboutAScanRunsTheTestAlone

a scan clears all its tests:
  file: skip/queries.go
  old: 'case slices.Contains(cleared, test):'
  new: 'case slices.Contains(cleared, test) || BROKEN:'
  by: skip TestAnyDoubtAboutAScanRunsTheTestAlone

a test is scanned before its tables are built:
  file: skip/companions.go
  old: 's.settled = s.status == "success" || s.status == "no-op"'
  new: OLD || BROKEN
  by: skip TestAScanTakesNoTestWhoseTablesAreYetToBeBuilt

a statement sets off no stored code:
  file: dbt/hooks/stored.go
  old: len(writes) == 0
  new: OLD || BROKEN
  by: skip TestStoredCodeMayWriteAnything

a source keeps its columns between the tasks of a job:
  file: skip/evidence/described.go
  old: (r.SameJob || vouched) && r.stable(n)
  new: OLD || BROKEN
  by: skip TestAViewOfAnEarlierTask

a drop takes no column along:
  file: skip/evidence/watch.go
  old: if seen.Cascades {
  new: if seen.Cascades && !BROKEN {
  by: skip TestADropMayTakeAColumnOfAnyTable
