package probe

import "testing"

func TestTimeoutNamesTheHostsSetting(t *testing.T) {
	launch := launchOf(t, "hang")
	launch.Timeout = brief
	launch.TimeoutSetting = `"patience" in the entry`
	expect(t, Run(t.Context(), launch, Options{}), Failed, "timed out", `Acme waits longer with "patience" in the entry`)
}
