package lsp

import (
	"go.lsp.dev/uri"

	"mcpconf/analysis/secret"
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

func (s *server) preview(d *document, args *arguments) (any, error) {
	planned, err := s.plan(generator(d, *args))
	if err != nil {
		return nil, err
	}
	result := previewResult{Notes: notes(planned)}
	for _, t := range planned.Targets {
		for _, change := range t.Changes {
			result.Files = append(result.Files, previewFile{
				URI:    s.workspace.uriOf(change.Path),
				Before: secret.Mask(change.Before),
				After:  secret.Mask(change.After),
			})
		}
	}
	return result, nil
}
