package probe

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

// settle is how long a process gets for each step of ending.
const settle = 300 * time.Millisecond

// process is a running program, with all that it starts.
type process struct {
	*exec.Cmd
	group  group
	stdin  io.WriteCloser
	stdout io.ReadCloser
	stderr tail
	exited chan struct{}
}

// startServer runs the server's program. Its errors are worded and masked.
func (p *prober) startServer() (*process, error) {
	if err := p.checkFolder(); err != nil {
		return nil, err
	}
	program, err := p.findProgram(p.Command)
	if err != nil {
		return nil, err
	}
	command, err := programCommand(program, p.Args)
	if err != nil {
		return nil, err
	}
	child, err := p.start(command)
	switch {
	case err == nil:
		return child, nil
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf(`the interpreter that "%s" names was not found`, p.secrets.line(p.Command))
	case isNoProgram(err):
		return nil, fmt.Errorf(`"%s" is not a program that this system can run; if it is a script, make its interpreter the command`,
			p.secrets.line(p.Command))
	}
	return nil, fmt.Errorf("it could not be started: %s", p.secrets.line(err.Error()))
}

func (p *prober) checkFolder() error {
	if p.Dir == "" {
		return nil
	}
	if info, err := os.Stat(p.Dir); err != nil || !info.IsDir() {
		return fmt.Errorf("its working folder does not exist: %s", p.secrets.line(p.Dir))
	}
	return nil
}

// start runs a command in the server's folder and environment.
func (p *prober) start(command *exec.Cmd) (*process, error) {
	child := &process{Cmd: command, exited: make(chan struct{})}
	child.Dir = p.Dir
	child.Env = append([]string{}, p.Env...) // nil would pass on our own
	child.Stderr = &child.stderr
	child.WaitDelay = settle / 3

	// Not StdoutPipe, which Wait closes before the last lines are read.
	stdout, theirs, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer func() { _ = theirs.Close() }()
	child.stdout = stdout
	child.Stdout = theirs
	child.stdin, err = child.StdinPipe()
	if err == nil {
		child.group, err = startGroup(child.Cmd)
	}
	if err != nil {
		_ = stdout.Close()
		return nil, err
	}
	go func() {
		_ = child.Wait() // ProcessState has the outcome
		close(child.exited)
	}()
	return child, nil
}

// findProgram looks where the server's own PATH and folder say, which exec.LookPath alone does not.
func (p *prober) findProgram(command string) (string, error) {
	isBareName := filepath.Base(command) == command
	candidates := []string{command}
	if isBareName {
		candidates = nil
		for _, folder := range filepath.SplitList(p.searchPath()) {
			candidates = append(candidates, filepath.Join(folder, command))
		}
	}
	denied := false
	for _, candidate := range candidates {
		if !filepath.IsAbs(candidate) {
			candidate = filepath.Join(p.Dir, candidate)
		}
		program, err := exec.LookPath(candidate)
		if err == nil {
			return program, nil
		}
		if _, err := os.Stat(candidate); err == nil {
			denied = true
		}
	}
	if denied {
		return "", fmt.Errorf(`program "%s" is not executable`, p.secrets.line(command))
	}
	if isBareName {
		return "", fmt.Errorf(`program "%s" was not found on PATH`, p.secrets.line(command))
	}
	return "", fmt.Errorf(`program "%s" was not found`, p.secrets.line(command))
}

func (p *prober) searchPath() string {
	if path, ok := p.LookupEnv("PATH"); ok {
		return path
	}
	return os.Getenv("PATH")
}

func (c *process) endsWithin(limit time.Duration) bool {
	select {
	case <-c.exited:
		return true
	case <-time.After(limit):
		return false
	}
}

// stop ends the process and all that it started. One that works is first given the time to leave by itself.
func (c *process) stop(works bool) {
	_ = c.stdin.Close()
	if !works || !c.endsWithin(settle) {
		c.group.terminate()
		c.endsWithin(settle)
	}
	c.group.kill()
	<-c.exited
	c.group.release()
	_ = c.stdout.Close()
}
