package main

import (
	"github.com/spf13/cobra"

	"mcpconf/analysis/plan"
)

func newDisableCommand(c *console) *cobra.Command {
	return newServerCommand(c, &cobra.Command{
		Use:   "disable NAME",
		Short: "Switch a server off in every config",
		Long: `Switch a server off by each host's own means: a key in the entry, or a list in its settings.
Under "sync", a target that has neither loses the entry until "enable". Each host that would still start the server is named.`,
		Args: cobra.ExactArgs(1),
	}, func(p plan.Planner, scope plan.Scope, args []string) (plan.Plan, error) {
		return p.Disable(args[0], scope)
	})
}

func newEnableCommand(c *console) *cobra.Command {
	return newServerCommand(c, &cobra.Command{
		Use:   "enable NAME",
		Short: "Switch a server on again in every config",
		Long:  `Switch a server on again, and bring back the entries that "disable" took out. Each host that still has it off is named.`,
		Args:  cobra.ExactArgs(1),
	}, func(p plan.Planner, scope plan.Scope, args []string) (plan.Plan, error) {
		return p.Enable(args[0], scope)
	})
}
