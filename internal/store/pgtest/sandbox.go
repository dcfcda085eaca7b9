package pgtest

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"syscall"
)

// nobody runs the server for root, as whom Postgres refuses to run.
const nobody = 65534

// janitor reads the server's process id, or an empty line while none runs. Its input closes when this process
// ends, however that happens, and it then ends the server and removes the folder, which is its argument.
const janitor = `
while read -r line; do server=$line; done
if [ -n "$server" ] && kill -QUIT "$server"; then
	for _ in 1 2 3 4 5 6 7 8 9 10; do [ -e "$1/data/postmaster.pid" ] && sleep 1; done
fi
rm -rf "$1" || { sleep 5; rm -rf "$1"; }`

// sandbox is a temporary folder, and the means to run Postgres's programs in it.
type sandbox struct {
	folder   string
	programs programs
	user     *syscall.Credential
	janitor  io.Writer
	close    func() error
}

func newSandbox() (*sandbox, error) {
	found, err := findPrograms()
	if err != nil {
		return nil, err
	}
	box, parent := &sandbox{programs: found}, ""
	if os.Geteuid() == 0 {
		// Root's own temporary folder may be closed to others.
		box.user, parent = &syscall.Credential{Uid: nobody, Gid: nobody}, "/tmp"
	}
	if box.folder, err = os.MkdirTemp(parent, "remit-postgres-"); err != nil {
		return nil, err
	}
	if err := box.startJanitor(); err != nil {
		return nil, errors.Join(err, os.Remove(box.folder))
	}
	if err := box.handOver(box.folder); err != nil {
		return nil, errors.Join(err, box.close())
	}
	return box, nil
}

func (b *sandbox) startJanitor() error {
	command := exec.Command("sh", "-c", janitor, "janitor", b.folder)
	// In a session of its own, it survives a signal to this process's group.
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	input, err := command.StdinPipe()
	if err != nil {
		return err
	}
	b.janitor = input
	b.close = sync.OnceValue(func() error { return errors.Join(input.Close(), command.Wait()) })
	return command.Start()
}

// watch tells the janitor which process to end.
func (b *sandbox) watch(processID string) { _, _ = fmt.Fprintln(b.janitor, processID) }

func (b *sandbox) handOver(path string) error {
	if b.user == nil {
		return nil
	}
	return os.Chown(path, nobody, nobody)
}

func (b *sandbox) writeFile(name, text string) error {
	path := filepath.Join(b.folder, name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		return err
	}
	return b.handOver(path)
}

// command passes on none of this process's PG settings.
func (b *sandbox) command(program string, arguments ...string) *exec.Cmd {
	command := exec.Command(filepath.Join(b.programs.bin, program), arguments...)
	command.Dir = b.folder
	command.Env = []string{"PATH=/usr/bin:/bin", "LC_ALL=C", "LD_LIBRARY_PATH=" + b.programs.libraries()}
	command.SysProcAttr = &syscall.SysProcAttr{Credential: b.user}
	return command
}
