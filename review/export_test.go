package review

var (
	Regions        = regions
	RunInRegionsOf = run
)
