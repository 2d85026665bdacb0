// Prints each use of a function or method that Go's type checker finds in the module in the current
// directory, as: kind, file and line of the definition, and the file that uses it.
//
// Packages from elsewhere are left empty, so a value that passes through one has no known type.
package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

type module struct {
	path     string
	files    *token.FileSet
	packages map[string]*types.Package
}

func (m module) Import(path string) (*types.Package, error) {
	dir, isLocal := strings.CutPrefix(path, m.path+"/")
	if !isLocal {
		return nil, fs.ErrNotExist
	}
	if m.packages[path] == nil {
		for name, files := range m.parse(dir, func(file fs.FileInfo) bool { return !strings.HasSuffix(file.Name(), "_test.go") }) {
			if name != "main" {
				m.packages[path] = m.check(path, files, nil)
			}
		}
	}
	if m.packages[path] == nil {
		return nil, fs.ErrNotExist
	}
	return m.packages[path], nil
}

func (m module) parse(dir string, filter func(fs.FileInfo) bool) map[string][]*ast.File {
	parsed, _ := parser.ParseDir(m.files, dir, filter, parser.SkipObjectResolution)
	packages := map[string][]*ast.File{}
	for name, found := range parsed {
		for _, file := range found.Files {
			packages[name] = append(packages[name], file)
		}
	}
	return packages
}

func (m module) check(path string, files []*ast.File, info *types.Info) *types.Package {
	config := types.Config{Importer: m, Error: func(error) {}}
	checked, _ := config.Check(path, m.files, files, info)
	return checked
}

func (m module) printUses(dir string) {
	for _, files := range m.parse(dir, nil) {
		info := &types.Info{Uses: map[*ast.Ident]types.Object{}}
		m.check(m.path+"/"+dir, files, info)
		for name, object := range info.Uses {
			function, isFunction := object.(*types.Func)
			if !isFunction || !function.Pos().IsValid() {
				continue
			}
			kind := "function"
			if function.Type().(*types.Signature).Recv() != nil {
				kind = "method"
			}
			home := m.files.Position(function.Pos())
			fmt.Printf("%s\t%s:%d\t%s\n", kind, home.Filename, home.Line, m.files.Position(name.Pos()).Filename)
		}
	}
}

func main() {
	m := module{os.Args[1], token.NewFileSet(), map[string]*types.Package{}}
	filepath.WalkDir(".", func(dir string, entry fs.DirEntry, _ error) error {
		if entry.IsDir() && !strings.HasPrefix(dir, ".git") {
			m.printUses(dir)
		}
		return nil
	})
}
