package disk

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"mcpconf/analysis/launch"
	"mcpconf/analysis/project"
)

// Machine describes this computer, with the names of [FS].
func Machine() project.Machine {
	return project.Machine{
		OS:       runtime.GOOS,
		Folder:   folder,
		Variable: os.Getenv,
		HasProgram: func(name string) bool {
			_, err := exec.LookPath(name)
			return err == nil || errors.Is(err, exec.ErrDot)
		},
		HasFile: func(name string) bool {
			// A file that cannot be seen from here may still be there for its host.
			_, err := os.Stat(name)
			return err == nil || errors.Is(err, fs.ErrPermission)
		},
		HasVariable: func(name string) bool {
			_, set := os.LookupEnv(name)
			return set
		},
		IsReadOnly: func(name string) bool {
			info, err := FS{}.Stat(name)
			return err == nil && isReadOnly(OSPath(name), info)
		},
		SameFile: func(a, b string) bool {
			first, errFirst := FS{}.Stat(a)
			second, errSecond := FS{}.Stat(b)
			return errFirst == nil && errSecond == nil && os.SameFile(first, second)
		},
	}
}

func folder(variable string) string {
	osPath := os.Getenv(variable)
	if variable == "HOME" {
		osPath = home()
	} else if osPath != "" {
		osPath += string(filepath.Separator) // SystemDrive is just "C:"
	}
	if !filepath.IsAbs(osPath) {
		return ""
	}
	return Name(osPath)
}

// Environment returns what a host started in root would find around it.
func Environment(root string) launch.Environment {
	return launch.Environment{Variables: os.Environ(), Root: root, Home: home(), ReadFile: readFile}
}

func home() string {
	folder, _ := os.UserHomeDir() // without one there are no user-level files
	return folder
}
