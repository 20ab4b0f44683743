package lsp

import (
	"errors"

	"go.lsp.dev/uri"

	"mcpconf/analysis"
)

// methodPreview lets a plug-in show what [commandGenerate] would do with the same [arguments].
const methodPreview = "mcpconf/preview"

type previewResult struct {
	Files []previewFile `json:"files"`
	// Notes are the lines of the loss report.
	Notes []string `json:"notes"`
}

// previewFile has its secrets masked.
type previewFile struct {
	URI    uri.URI `json:"uri"`
	Before string  `json:"before"`
	After  string  `json:"after"`
}

func (s *server) preview(args *arguments) (any, error) {
	d := s.workspace.find(args.URI)
	if d == nil {
		return nil, requestFailed(errNotOpen)
	}
	planned, err := s.plan(d, *args)
	if err != nil {
		return nil, requestFailed(errors.New(sentence(err.Error())))
	}
	result := previewResult{Notes: notes(planned)}
	for _, t := range planned.Targets {
		for _, change := range t.Changes {
			result.Files = append(result.Files, previewFile{
				URI:    s.workspace.uriOf(d.osPath(change.Path)),
				Before: analysis.Mask(change.Before),
				After:  analysis.Mask(change.After),
			})
		}
	}
	return result, nil
}
