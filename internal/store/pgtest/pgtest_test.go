package pgtest

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"syscall"
	"testing"
	"time"
)

func TestEachURLHasItsOwnSchema(t *testing.T) {
	for range 2 {
		if err := execute(t.Context(), URL(t), "CREATE TABLE mine ()"); err != nil {
			t.Fatal(err)
		}
	}
}

func TestAServerKeepsItsAddressAndData(t *testing.T) {
	server, err := Start()
	if err != nil {
		t.Fatal(err)
	}
	defer server.Close()
	url := server.URL()
	if err := execute(t.Context(), url, "CREATE TABLE kept ()"); err != nil {
		t.Fatal(err)
	}
	for name, end := range map[string]func() error{"Stop": server.Stop, "Kill": server.Kill} {
		if err := end(); err != nil || execute(t.Context(), url, "SELECT 1") == nil {
			t.Fatalf("it still answers after %s (%v)", name, err)
		}
		if err := errors.Join(server.Restart(), execute(t.Context(), url, "SELECT FROM kept")); err != nil {
			t.Fatalf("after %s: %v", name, err)
		}
	}
	if err := server.Close(); err != nil || !gone(server.sandbox.folder) {
		t.Errorf("Close left the folder (%v)", err)
	}
}

func TestNothingOutlivesAKilledTest(t *testing.T) {
	const childVariable = "PGTEST_CHILD"
	if os.Getenv(childVariable) != "" {
		server, err := Start()
		if err != nil {
			t.Fatal(err)
		}
		fmt.Println(server.URL(), server.sandbox.folder)
		t.Fatal(syscall.Kill(os.Getpid(), syscall.SIGKILL))
	}
	child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), childVariable+"=1")
	output, _ := child.Output()
	var url, folder string
	if _, err := fmt.Sscanf(string(output), "postgres:%s %s", &url, &folder); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	// A server whose folder has been removed refuses a login, but only one that has ended refuses a connection.
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(50 * time.Millisecond) {
		err := execute(t.Context(), "postgres:"+url, "SELECT 1")
		if gone(folder) && errors.Is(err, syscall.ECONNREFUSED) {
			return
		}
		if time.Now().After(deadline) {
			t.Fatalf("the folder or the server is left: %v", err)
		}
	}
}

func gone(path string) bool {
	_, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist)
}
