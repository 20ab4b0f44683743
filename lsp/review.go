package lsp

import (
	"context"
	"fmt"
	"reflect"
	"slices"

	"go.lsp.dev/uri"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/plan"
	"mcpconf/analysis/project"
	"mcpconf/analysis/secret"
)

// methodReview asks one of our plug-ins to show a [preview]. It answers whether to write it.
const methodReview = "mcpconf/review"

type preview struct {
	Prompt string        `json:"prompt,omitzero"`
	Files  []previewFile `json:"files"`
	// Notes say what is removed, what is lost on the way, and what is left to do.
	Notes []string `json:"notes"`
}

// previewFile has its secrets masked.
type previewFile struct {
	URI    uri.URI `json:"uri"`
	Label  string  `json:"label"`
	Before string  `json:"before"`
	After  string  `json:"after"`
}

func (s *server) preview(d *document, args *arguments) (any, error) {
	planned, err := s.plan(generator(d, *args))
	return s.workspace.previewOf(planned), err
}

func (w *workspace) previewOf(planned plan.Plan) preview {
	var shown preview
	if w.isUnsaved(planned.Source) {
		shown.Notes = []string{plain(project.Relative(planned.Root, planned.Source)) + " is not saved. These changes follow its text in the editor."}
	}
	for _, t := range planned.Targets {
		removed := slices.Clone(t.Removed)
		for _, part := range t.RemovedParts {
			removed = append(removed, part.String())
		}
		if len(removed) > 0 {
			shown.Notes = append(shown.Notes, plain(fmt.Sprintf("%s loses %s.", t.Label, diag.List(removed, "and"))))
		}
	}
	shown.Notes = append(shown.Notes, notes(planned)...)
	for _, change := range slices.DeleteFunc(planned.Changes(), plan.Change.IsRecord) {
		before, after := secret.MaskBoth(change.Before, change.After)
		shown.Files = append(shown.Files, previewFile{w.uriOf(change.Path), plain(project.Relative(planned.Root, change.Path)), before, after})
	}
	return shown
}

// review returns the plan that the user has seen and agreed to. If a file changes under the preview, a new one is shown.
func (s *server) review(ctx context.Context, planned plan.Plan, makePlan planFunc) (plan.Plan, error) {
	for preface := ""; ; preface = "A file has changed, so this is a new preview. " {
		shown := s.workspace.previewOf(planned)
		if !s.client.PlugIn.Review || len(shown.Files) == 0 {
			return planned, nil
		}
		var names []string
		for _, file := range shown.Files {
			names = append(names, file.Label)
		}
		shown.Prompt = preface + "Write " + listed(names) + " as shown?"
		var agrees bool
		if err := s.call(ctx, methodReview, &shown, &agrees); err != nil {
			return planned, err
		}
		if !agrees {
			return planned, errDeclined
		}
		current, err := s.plan(makePlan)
		if err != nil || reflect.DeepEqual(current.Changes(), planned.Changes()) {
			return current, err
		}
		planned = current
	}
}
