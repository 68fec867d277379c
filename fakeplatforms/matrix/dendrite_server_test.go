package matrix_test

import (
	"context"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	fake "github.com/conform/conform/fakeplatforms"
)

const dendriteConfig = `version: 2
global:
  server_name: matrix.test
  private_key: key.pem
  disable_federation: true
  trusted_third_party_id_servers: []
  jetstream: {storage_path: ., in_memory: true}
client_api:
  registration_disabled: false
  rate_limiting: {enabled: false}
federation_api: {key_perspectives: [], database: {connection_string: "file:federation.db"}}
key_server: {database: {connection_string: "file:keys.db"}}
media_api: {base_path: media, database: {connection_string: "file:media.db"}}
mscs: {database: {connection_string: "file:mscs.db"}}
relay_api: {database: {connection_string: "file:relay.db"}}
room_server: {database: {connection_string: "file:rooms.db"}}
sync_api: {database: {connection_string: "file:sync.db"}}
user_api: {bcrypt_cost: 4, account_database: {connection_string: "file:users.db"}}
`

// startDendrite gives its URL once it takes connections.
func startDendrite(programs string) string {
	programs, err := filepath.Abs(programs)
	Expect(err).NotTo(HaveOccurred())
	free, err := new(net.ListenConfig).Listen(context.Background(), "tcp", "127.0.0.1:0")
	Expect(err).NotTo(HaveOccurred())
	Expect(free.Close()).To(Succeed())
	address, dir := free.Addr().String(), GinkgoT().TempDir()
	Expect(os.WriteFile(filepath.Join(dir, "dendrite.yaml"), []byte(dendriteConfig), 0o600)).To(Succeed())

	ctx, stop := context.WithCancel(context.Background())
	start := func(name string, args ...string) *exec.Cmd {
		program := exec.CommandContext(ctx, filepath.Join(programs, name), args...)
		program.Dir, program.Stdout, program.Stderr = dir, GinkgoWriter, GinkgoWriter
		Expect(program.Start()).To(Succeed(), "docs/platforms/matrix.md says how to build %s", name)
		return program
	}
	Expect(start("generate-keys", "-private-key", "key.pem").Wait()).To(Succeed())
	dendrite := start("dendrite", "-http-bind-address", address, "-really-enable-open-registration")
	DeferCleanup(func() { stop(); _ = dendrite.Wait() })
	Eventually(func() error {
		conn, err := new(net.Dialer).DialContext(ctx, "tcp", address)
		if err == nil {
			err = conn.Close()
		}
		return err
	}, "60s").Should(Succeed())
	return "http://" + address
}

func register(name string) *fake.Account {
	made := callWith(nil, http.MethodPost, v3+"/register",
		object{"username": name, "password": "for a test only", "auth": object{"type": "m.login.dummy"}})
	Expect(made).To(succeed())
	return &fake.Account{Identity: fake.Identity{UserID: made.get("user_id").Str, Token: made.get("access_token").Str}}
}
