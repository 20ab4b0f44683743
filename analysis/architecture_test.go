package analysis_test

import (
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"mcpconf/analysis/host"
)

// Each package may import the layers before its own, and none from its own layer.
var layers = [][]string{
	{"lazy"},
	{"schemas", "syntax"},
	{"diag", "model", "shape"},
	{"host", "secret", "known"},
	{"codec"},
	{"paste", "record"},
	{"project"},
	{"launch", "mention"},
	{"rule"},
	{"layer", "assist"},
	{"plan"},
	{"check"},
	{"doctor"},
	{"analysis"},
	{"disk", "lookup", "probe"},
	{"release"},
	{"lsp", "fixture", "report"},
	{"mcpconf"},
}

func layerOf(importPath string) int {
	return slices.IndexFunc(layers, func(names []string) bool { return slices.Contains(names, filepath.Base(importPath)) })
}

func sourcePackages(t *testing.T) []*build.Package {
	var packages []*build.Package
	err := filepath.WalkDir("..", func(folder string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		if name := entry.Name(); name == "testdata" || name == "node_modules" || name[0] == '.' && name != ".." {
			return fs.SkipDir
		}
		if pkg, err := build.ImportDir(folder, 0); err == nil && len(pkg.GoFiles) > 0 {
			packages = append(packages, pkg)
		}
		return nil
	})
	if err != nil || len(packages) == 0 {
		t.Fatal("no packages: ", err)
	}
	return packages
}

func TestImportRules(t *testing.T) {
	for _, pkg := range sourcePackages(t) {
		layer := layerOf(pkg.Dir)
		if layer < 0 {
			t.Errorf("%s is in no layer", pkg.Dir)
		}
		for _, imported := range pkg.Imports {
			if strings.HasPrefix(imported, "mcpconf/") && (layerOf(imported) >= layer || filepath.Base(imported) == "fixture") {
				t.Errorf("%s imports %s", pkg.Dir, imported)
			}
			impure := slices.Contains([]string{"os", "os/exec", "net", "net/http", "syscall"}, imported) || strings.HasPrefix(imported, "go.lsp.dev/")
			if impure && layer <= layerOf("analysis") {
				t.Errorf("%s imports %s, and must only compute", pkg.Dir, imported)
			}
		}
	}
}

func parseSources(t *testing.T, pkg *build.Package) (*token.FileSet, []*ast.File) {
	fset := token.NewFileSet()
	var files []*ast.File
	for _, name := range pkg.GoFiles {
		file, err := parser.ParseFile(fset, filepath.Join(pkg.Dir, name), nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, file)
	}
	return fset, files
}

func TestOnlyDeclarationsNameAHost(t *testing.T) {
	for _, pkg := range sourcePackages(t) {
		if pkg.Name == "host" {
			continue
		}
		fset, files := parseSources(t, pkg)
		for _, file := range files {
			for node := range ast.Preorder(file) {
				literal, ok := node.(*ast.BasicLit)
				if !ok {
					continue
				}
				text, _ := strconv.Unquote(literal.Value)
				if slices.ContainsFunc(host.All, func(h *host.Host) bool { return h.ID == text }) {
					t.Errorf("%s: %s belongs in a declaration", fset.Position(literal.Pos()), literal.Value)
				}
			}
		}
	}
}

// The project is built on these. The program itself has to use them, and not only its tests.
func TestTheChosenLibrariesAreUsed(t *testing.T) {
	var imports []string
	for _, pkg := range sourcePackages(t) {
		imports = append(imports, pkg.Imports...)
	}
	for _, library := range []string{"go.lsp.dev/protocol", "go.lsp.dev/jsonrpc2", "github.com/santhosh-tekuri/jsonschema/v5", "github.com/tidwall/gjson"} {
		if !slices.Contains(imports, library) {
			t.Errorf("no package imports %s", library)
		}
	}
}
