package rule

// All returns the rules in the order in which they run.
func All() []*Rule { return nil }

type survey struct{}

var limitExceeded = &Rule{ID: "limit-exceeded"}
